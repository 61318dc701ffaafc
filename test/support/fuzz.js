/** fast-check's settings for a quick seeded run; FUZZ_RUNS and FUZZ_SEED make a longer or another one. */
export const fuzzing = (runs) => ({
  numRuns: Number(process.env.FUZZ_RUNS ?? runs),
  seed: Number(process.env.FUZZ_SEED ?? 7),
});
