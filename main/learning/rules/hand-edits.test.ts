import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../platform/testing/folders.ts';
import { learningProject, PREFER_LOG_INFO } from '../testing/project.ts';

async function withAutoRule() {
  const project = learningProject();
  await project.correctOnDays(3);
  return project;
}

test.each([
  ['deleted', (text: string) => text.replace(/^- .*\n/m, '')],
  ['commented out', (text: string) => text.replace(/^- .*/m, '<!-- $& -->')],
  ['emptied with its file', () => ''],
])('a rule that is %s by hand is out of the prompt at once, and stays gone', async (_, edit) => {
  const project = await withAutoRule();
  project.editByHand('rules.md', edit);
  expect(await project.learning.promptBlock()).toBe('');
  await project.correctOnDays(3);
  expect(await project.mined()).toMatchObject({ accepted: [], candidates: [] });
});

test.each([
  ['reworded', 'over `console.log`.', 'on the server.', 'Prefer `log.info` on the server.'],
  ['stripped of its mark', ' (auto)', '', PREFER_LOG_INFO],
])("a rule that is %s is the user's: it never retires and has no twin", async (_, from, to, text) => {
  const project = await withAutoRule();
  project.editByHand('rules.md', (rules) =>
    rules.replace(`${PREFER_LOG_INFO} (auto)`, (line) => line.replace(from, to)),
  );
  await project.correctOnDays(3);
  project.passDays(100);
  expect(await project.mined()).toMatchObject({ accepted: [{ text, auto: false }], candidates: [] });
});

test('rules count however they are typed, and nothing else in the file does', async () => {
  const project = learningProject();
  const lines = [
    '---',
    'title: Rules',
    '---',
    '# Mine',
    '* Use tabs,',
    '  always.',
    '1. No `<!--` in JSX (auto)',
    '<!-- - Not this -->',
    '***',
    '用中文回答',
    '## Candidates',
    '- Nor this',
  ];
  writeFiles(project.dir, { 'rules.md': lines.join('\n') });
  await project.learning.addCandidates(['Be brief.']);
  await project.learning.accept(await project.keys());
  project.passDays(100);
  const texts = ['Use tabs, always.', 'No `<!--` in JSX', '用中文回答', 'Be brief.'];
  expect(await project.accepted()).toEqual(texts.map((text) => ({ text, auto: false })));
});

test.each(['utf8', 'utf16le'] as const)('a file saved on Windows as %s keeps its bytes', async (encoding) => {
  const project = learningProject();
  const saved = (text: string) => Buffer.from(`\ufeff# Mine\r\n- Café first\r\n${text}`, encoding);
  writeFiles(project.dir, { 'rules.md': saved('- Use tabs') });
  await project.correctOnDays(3);
  await project.learning.reject([(await project.mined()).accepted[1]?.key ?? '']);
  expect(readFileSync(join(project.dir, 'rules.md'))).toEqual(saved(`- ${PREFER_LOG_INFO} (auto)\r\n`));
});

test('deleting a line of rejected.md allows the rule again, and losing the ledger does not', async () => {
  const project = learningProject();
  await project.correctOnDays(2);
  await project.learning.reject(await project.keys());
  rmSync(join(project.dir, 'ledger.json'));
  expect(await project.candidates()).toEqual([]);
  project.editByHand('rejected.md', () => '');
  expect(await project.candidates()).toEqual([PREFER_LOG_INFO]);
});

test("the prompt is capped, takes the user's rules first, and holds no secret", async () => {
  const project = await withAutoRule();
  const own = Array.from({ length: 100 }, (_, n) => `- Rule ${n}: ${'keep it short, '.repeat(10)}\n`);
  project.editByHand('rules.md', (text) => `${text}- Run with DB_PASSWORD=hunter2hunter2\n${own.join('')}`);
  const block = await project.learning.promptBlock();
  expect(block.length).toBeLessThan(6_500);
  expect(block).toMatch(
    /permission\.\n- Run with DB_PASSWORD=\[redacted\]\n[\s\S]*\(\d+ more did not fit\.\)$/,
  );
});

test('a rules file that is not text is named, left untouched, and stops no chat', async () => {
  const project = await withAutoRule();
  project.editByHand('rules.md', () => '\0\0\0\u0001');
  await expect(project.learning.mine()).rejects.toThrow(/rules\.md: it is not text/);
  expect(await project.learning.promptBlock()).toBe('');
  expect(project.read('rules.md')).toBe('\0\0\0\u0001');
});
