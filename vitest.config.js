import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { buildConstants } from './scripts/build-constants.mjs';

export default defineConfig({
  define: buildConstants(),
  test: {
    include: ['test/**/*.test.js'],
    // A worker mostly waits for the processes that it starts.
    maxWorkers: availableParallelism(),
    // Tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
