import { expect, test } from 'vitest';
import { readMarkdown } from '../formats/markdown.ts';

const factsIn = async (text: string) => (await readMarkdown(text, 'notes.md', false)).facts;
const read = async (text: string) => (await factsIn(text)).map(({ content }) => content);

test.each([
  [
    'Never do any of these:\n- Force-push\n- Skip CI',
    ['Never do any of these: Force-push', 'Never do any of these: Skip CI'],
  ],
  ['Avoid the following.\n\n- Force-push', ['Avoid the following. Force-push']],
  ['Never do these\n* Force-push', ['Never do these: Force-push']],
  [
    '**Forbidden**\n\n- Force-push\n\n**Required:**\n- Sign commits',
    ['Forbidden: Force-push', 'Required: Sign commits'],
  ],
  ['Never:\nForce-push\nSkip CI\n\nUse tabs', ['Never: Force-push', 'Never: Skip CI', 'Use tabs']],
  ['Never:\nIn git:\nForce-push', ['Never: In git: Force-push']],
  ['Never:\n\nForce-push\n\nUse tabs', ['Never: Force-push', 'Use tabs']],
  ['# Notes\n## Do not\n- Force-push\n## Always\n- Sign', ['Do not: Force-push', 'Always: Sign']],
  ['# CLAUDE.md\n## Never\n### Git\nForce-push.', ['Never: Git: Force-push.']],
  ['Do not\n------\n• Force-push\n• Skip CI', ['Do not: Force-push', 'Do not: Skip CI']],
  ['## 禁止\n- 强制推送', ['禁止: 强制推送']],
  ['- Never:\n  - Git:\n    - force-push\n  - skip CI', ['Never: Git: force-push', 'Never: skip CI']],
  ['## Never\n> - Force-push', ['Never: Force-push']],
  ['## Never\n\n    - Force-push\n    - Skip CI', ['Never: Force-push', 'Never: Skip CI']],
  ['## Style\n| Do | Do not |\n|---|---|\n| const | var |', ['Style: Do: const | Do not: var']],
  [
    'Never:\n- Force-push\n\nWe like tabs.\n- CI is slow',
    ['Never: Force-push', 'We like tabs.', 'CI is slow'],
  ],
  ['## Never push on Fridays\n## Style\n- Use tabs\n## Empty', ['Never push on Fridays', 'Style: Use tabs']],
])('an item keeps what introduces it: %j', async (text, facts) => {
  expect(await read(text)).toEqual(facts);
});

test.each([
  '- Use pnpm\n  - except in legacy/',
  'Never mock the database.\n\n**Why:** a mock hid a broken migration.',
  'To release:\n1. Bump the version\n2. Push the tag',
  'Seed the database with:\n```sh\n# not in CI\nmake seed\n```',
])('what is of use only together stays together: %j', async (text) => {
  expect(await read(text)).toEqual([text.replace(/^- /, '').replace('  -', '-')]);
});

test('wrapped prose gives one memory a paragraph, wherever its lines happen to end', async () => {
  const paragraphs = [
    [
      'Orders are written to the outbox table first, and a worker then hands them to',
      'Kafka. Nothing else may publish.',
    ],
    [
      'The staging database is restored from production every night at three in Oslo.',
      'Do not keep test data there.',
    ],
    ['Prices are kept in cents, because the tax service', 'rounds differently from us.'],
  ];
  expect(await read(paragraphs.map((lines) => lines.join('\n')).join('\n\n'))).toEqual(
    paragraphs.map((lines) => lines.join(' ')),
  );
});

test.each([
  [
    [
      'The staging database is restored from production every night.',
      'Prices are kept in cents and never in floats.',
    ],
  ],
  [
    [
      'the staging database is restored from production every night',
      'prices are kept in cents, and never in floating point numbers',
    ],
  ],
  [['Use tabs', 'CI is slow.']],
])('notes written one a line stay apart: %j', async (lines) => {
  expect(await read(lines.join('\n'))).toEqual(lines);
});

test('a comment that never closes hides nothing, and one that does is left out', async () => {
  expect(
    await read(
      '- Open with <!--\n- Use tabs <!-- why -->\n\n<!-- It never closes.\n\n- CI is slow\n\n<!-- a\nb -->\n',
    ),
  ).toEqual(['Open with <!--', 'Use tabs', '<!-- It never closes.', 'CI is slow']);
});

test('a long table keeps the names of its columns to the end', async () => {
  const rows = Array.from({ length: 2_500 }, (_, n) => `| api${n} | ${n} |`);
  expect((await read(['| Service | Port |', '|---|---|', ...rows].join('\n'))).at(-1)).toBe(
    'Service: api2499 | Port: 2499',
  );
});

test('text that is nested past any sense is not passed over in silence', async () => {
  expect(await read(`${'> '.repeat(40)}Use tabs`)).toEqual([expect.stringContaining('Use tabs')]);
});

test('a long list keeps its lead-in and its line numbers to the end', async () => {
  const facts = await factsIn(
    `# Notes\n\nNever call:\n${Array.from({ length: 4_500 }, (_, n) => `- f${n}`).join('\n')}`,
  );
  expect(facts).toHaveLength(4_500);
  expect(facts.at(-1)).toMatchObject({ content: 'Never call: f4499', record: 'notes.md, line 4503' });
});
