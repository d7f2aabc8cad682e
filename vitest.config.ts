import { defineConfig } from 'vitest/config';

/** The tests that `npm test` leaves out, by the mode that runs them. */
const APART: Record<string, string> = {
  live: 'main/**/*.live.ts',
  wine: 'e2e/wine/*.wine.ts',
  agents: 'e2e/agents/*.agents.ts',
};

export default defineConfig(({ mode }) => ({
  test: {
    include: [APART[mode] ?? '{main,shared,renderer,scripts,bench}/**/*.test.{ts,tsx}'],
    setupFiles: ['main/platform/testing/isolate-home.ts'],
    // Generous, because no test asserts speed and some start real processes on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
}));
