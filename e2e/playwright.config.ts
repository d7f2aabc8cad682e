import { defineConfig } from 'playwright/test';

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir: `../test-results/${process.pid}`,
  // Windows on one display take the focus from each other.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 240_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
