// Runs before every test file, so that no test can reach the real home or a real provider.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(join(tmpdir(), 'tacit-home-'));
process.env.HOME = home;
process.env.USERPROFILE = home;
for (const name of Object.keys(process.env)) {
  if (/^(OPENAI_|ZCODE_|CLAUDE_CONFIG_DIR|CODEX_HOME|XDG_)/.test(name)) delete process.env[name];
}
// After a commit, a newer git tidies up in a process of its own, which would write into a folder that is being removed.
writeFileSync(join(home, '.gitconfig'), '[maintenance]\nauto = false\n[receive]\nautogc = false\n');
// A change of date in mid-test adds a note to a chat's next message, so midnight is kept an hour away.
if (new Date().getHours() === 23) process.env.TZ = new Date().getUTCHours() === 23 ? 'Etc/GMT+6' : 'UTC';

afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
