export const defaults = {
  stop: { maxRepairs: 5, onError: 'skip', skipHeavyAfter: 3, preexisting: 'ignore', timeout: 600 },
  edit: { timeout: 20 },
  context: { maxChars: 4000, timeout: 5 },
  prompt: { secrets: 'block' },
  audit: { enabled: true, thoughts: false },
} as const;
