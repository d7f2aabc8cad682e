/** Seeded and short in `npm test`. `npm run fuzz` passes a new seed and many more runs. */
export const propertyOptions = (runs: number) => ({
  numRuns: runs * Number(process.env.FUZZ_FACTOR ?? 1),
  seed: Number(process.env.FUZZ_SEED ?? 1),
});
