import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include:
      mode === 'live' ? ['main/**/*.live.ts'] : ['{main,shared,renderer,scripts,bench}/**/*.test.{ts,tsx}'],
    setupFiles: ['main/platform/testing/isolate-home.ts'],
    // Generous, because no test asserts speed and some start real processes on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
}));
