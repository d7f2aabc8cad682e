// Runs before every test file, so that no test can reach the real home or a real provider.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(join(tmpdir(), 'tacit-home-'));
process.env.HOME = home;
process.env.USERPROFILE = home;
for (const name of Object.keys(process.env)) {
  if (/^(OPENAI_|ZCODE_|CLAUDE_CONFIG_DIR|CODEX_HOME|XDG_)/.test(name)) delete process.env[name];
}

afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
