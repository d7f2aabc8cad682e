import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { Memory } from '../../../../shared/memory.ts';
import { DOUBTS } from './doubts.ts';
import { FORMS } from './forms.ts';
import { extractByRules, OTHER_TEXT } from './index.ts';

interface Case {
  user: string;
  previous?: string;
  keep: { type: string; holds: string[] }[];
  plain?: boolean;
  known?: string[];
  instructions?: string;
  gone?: string;
}

const fixture = (name: string): Case[] =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8')).cases;
const cases = [...fixture('turns'), ...fixture('statements')];
const stored = (...facts: string[]) =>
  facts.map((content) => ({ id: content, scope: 'project', type: 'project', content }) as Memory);
const contents = (user: string) => extractByRules({ user }, []).map(({ content }) => content);

test.each(cases.filter(({ plain }) => plain))('keeps: $user', ({ user, keep, known = [] }) => {
  const changes = extractByRules({ user }, stored(...known));
  for (const { type, holds } of keep) {
    expect(changes.filter(({ content }) => holds.every((text) => content.includes(text)))).toMatchObject([
      { type },
    ]);
  }
});

// Repeats and secrets are plainly stated too. The checks that follow any extractor stop those.
const nothingToKeep = cases.filter(
  ({ keep, known, instructions, gone }) => keep.length === 0 && !known && !instructions && !gone,
);
test.each(nothingToKeep)('keeps nothing of: $user', (turn) => {
  expect(extractByRules(turn, [])).toEqual([]);
});

describe.each(Object.entries(FORMS))('a form of type %s', (type, forms) => {
  test.each(Object.entries(forms))('%s saves its example', (_, [user, shape]) => {
    expect(user).toMatch(shape);
    expect(extractByRules({ user }, [])).toMatchObject([{ type, content: user }]);
  });
});

test.each(Object.entries({ ...DOUBTS, ...OTHER_TEXT }))('%s keeps its example out', (_, [user, shape]) => {
  expect(user.search(shape)).toBeGreaterThanOrEqual(0);
  expect(contents(user)).toEqual([]);
});

test.each([
  "in the future, i'd like to add a wishlist page",
  'the install prints this\nnpm warn deprecated glob@7\nAlways use glob 9 instead.\nnpm warn deprecated inflight',
  'Write the system prompt for our help desk.\n\nAlways greet by name. Never discuss prices.',
  '3. yes, always show the badge 4. no',
  'We use a temporary variable to hold the sum',
  'the menu should always close on Escape',
  'if the job fails, we deploy by hand',
])('nothing is saved from: %s', (user) => expect(contents(user)).toEqual([]));

test.each([
  ['Sorry, I meant we use pnpm, not npm.', 'we use pnpm, not npm.'],
  ['Remember to always close the pool', 'Remember to always close the pool'],
  ['also, we keep prices in cents', 'we keep prices in cents'],
  ['that script wont run, im on ubuntu', 'im on ubuntu'],
  ['Always use the short form, ie. no braces.', 'Always use the short form, ie. no braces.'],
  [
    'Never use globals (window, document, ...) in shared code',
    'Never use globals (window, document, ...) in shared code',
  ],
  ['ERROR no such command\n\nnever use pip here', 'never use pip here'],
])('"%s" saves "%s"', (user, fact) => expect(contents(user)).toEqual([fact]));

test('the task beside a fact is left out of it', () => {
  expect(
    contents(
      'Ok, we use Drizzle, so convert this query. Never add a dependency unasked. Now add the picker.',
    ),
  ).toEqual(['we use Drizzle', 'Never add a dependency unasked.']);
});

test('an exception stays with its rule', () => {
  expect(contents('Never use default exports, except in pages/')).toEqual([
    'Never use default exports, except in pages/',
  ]);
});

test('words after a pasted error are the user’s own again', () => {
  expect(
    contents('The log says:\n```\nAlways restart it\n```\nFrom now on, check the gateway first.'),
  ).toEqual(['From now on, check the gateway first.']);
});

test('a yes is a rule only when it is for good', () => {
  const previous = 'Done. Shall I make one commit per logical change?';
  expect(extractByRules({ user: 'Yes, every time.', previous }, [])).toMatchObject([
    { type: 'feedback', content: 'Always make one commit per logical change.', quote: 'Yes, every time.' },
  ]);
  expect(extractByRules({ user: 'Yes, please.', previous }, [])).toEqual([]);
});

test('a turn gives five changes at most', () => {
  expect(contents([...'abcdefg'].map((name) => `Never import ${name}lib.`).join(' '))).toHaveLength(5);
});

describe('a stored fact', () => {
  test.each([
    ['We deploy from the staging branch', 'We deploy from the release branch now.'],
    ['We deploy from staging', 'We deploy from release now'],
    ['We use Jest', 'We use Vitest instead of Jest.'],
    ['We use Webpack for bundling', 'We switched from Webpack to Vite for bundling.'],
    ['We use Redux', "We don't use Redux anymore."],
    ['Keep pull requests under 400 lines', 'From now on, keep pull requests under 200 lines.'],
    ["Always start method names with 'a_'", "Going forward, start method names with 'b_'."],
    ['Never use a linter', 'From now on, always use a linter.'],
    ['Run migrations with make db', 'From now on, run migrations with just migrate instead.'],
    ['We host the site on GitHub Pages', 'We host the site on Netlify now.'],
    ['We use Memcached for caching', 'We use Valkey for caching now.'],
    ['We use Flake8', 'We use Ruff instead of Flake8.'],
    ['我们每周二发版', '我们现在每周四发版'],
    ['我们用 npm 管理依赖', '我们改用 pnpm 管理依赖了'],
    ['The dev server runs on port 4100', 'The dev server runs on port 5200 now.'],
    ['我们用 Jest 跑测试', '我们现在用 Vitest 跑测试'],
  ])('"%s" is replaced by "%s"', (old, user) => {
    expect(extractByRules({ user }, stored(old, 'Docs deploy from gh-pages'))).toMatchObject([
      { action: 'update', id: old },
    ]);
  });

  test.each([
    ['We deploy from the staging branch', 'We deploy from the release branch.'],
    ['Docs deploy from gh-pages', 'We deploy from release now.'],
    ['We use Postgres', 'We use Redis now.'],
    ['We use Jest for unit tests', 'We now also use Playwright for unit tests.'],
    ['We use Jest for unit tests', 'We now use Playwright for browser tests.'],
    ['We use Prettier for the frontend', 'We now use Prettier for the backend.'],
    ["Always start method names with 'a_'", "From now on, start function names with 'b_'."],
    ["Always start method names with 'a_'", "From now on, end method names with '_b'."],
    ['Never use default exports, except in pages/', 'From now on, never use default exports.'],
  ])('"%s" stays beside "%s"', (old, user) => {
    expect(extractByRules({ user }, stored(old))).toMatchObject([{ action: 'add' }]);
  });

  test.each([
    'Now run the tests with coverage.',
    'Run the tests with coverage instead',
    'Do the tests run with Jest now?',
    'The tests fail with a timeout now.',
  ])('is left alone by "%s"', (user) => {
    expect(extractByRules({ user }, stored('Run the tests with make test'))).toEqual([]);
  });

  test('is left alone by news of what works', () => {
    const user = 'The site loads on Safari now.';
    expect(extractByRules({ user }, stored('The site loads on Chrome'))).toEqual([]);
  });

  test('stays when another matches as well', () => {
    const both = stored('We deploy from the staging branch', 'We deploy from the hotfix branch');
    expect(extractByRules({ user: 'We deploy from the release branch now.' }, both)).toMatchObject([
      { action: 'add' },
    ]);
  });
});
