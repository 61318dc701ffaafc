import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // Tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
