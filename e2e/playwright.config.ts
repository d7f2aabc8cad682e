import { defineConfig } from 'playwright/test';

const MINUTE = 60_000;

export default defineConfig({
  outputDir: `../test-results/${process.pid}`,
  // Windows on one display take the focus from each other.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 4 * MINUTE,
  expect: { timeout: 30_000 },
  reporter: 'list',
  projects: [
    { name: 'window', testMatch: '*.spec.ts' },
    { name: 'pictures', testMatch: '*.pictures.ts' },
    { name: 'packaged', testMatch: '*.packaged.ts' },
    // The first run downloads and converts a model, and each reply may be computed on two cores.
    { name: 'live', testMatch: '*.live.ts', timeout: 90 * MINUTE, expect: { timeout: 20 * MINUTE } },
  ],
});
