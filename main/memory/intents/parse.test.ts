import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { holdsAllOf } from '../text/whole-words.ts';
import { isOnlyRequest, parseIntent, takesBack } from './parse.ts';

const fixture = (name: string) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));
interface Project {
  store: string[];
  cases: {
    message: string;
    intent: string;
    saves?: string;
    removes?: string | null;
    offers?: string;
    alsoAsks?: string;
  }[];
}
const projects: Project[] = [fixture('messages'), ...fixture('more-messages').projects];
const messages = projects.flatMap(({ store, cases }) => cases.map((one) => ({ ...one, store })));
const phrasings: { message: string; intent?: object }[] = fixture('phrasings').cases;

test.each(messages)('$intent: $message', ({ message, intent, saves, removes, offers, alsoAsks, store }) => {
  const parsed = parseIntent(message);
  expect(parsed?.kind ?? 'none').toBe(intent);
  if (parsed?.kind === 'remember') {
    expect(parsed.content).toContain(saves);
    expect(parsed.rest).toEqual(alsoAsks && expect.stringContaining(alsoAsks));
  }
  if (parsed?.kind === 'forget') {
    const matches = store.filter((fact) => holdsAllOf(parsed.phrase)?.(fact));
    const named = offers ?? removes;
    expect(matches.length === 1 ? matches[0] : null).toEqual(named && expect.stringContaining(named));
    expect(Boolean(parsed.ambiguous)).toBe(Boolean(offers));
  }
});

test.each(phrasings.filter(({ intent }) => intent))('a request: $message', ({ message, intent }) => {
  expect({ ...parseIntent(message), type: undefined }).toEqual(intent);
});

test.each(phrasings.filter(({ intent }) => !intent))('ordinary chat: $message', ({ message }) => {
  expect(parseIntent(message)).toBeUndefined();
});

test('a command with nothing after it is a request, so that the caller can say what is missing', () => {
  expect(parseIntent('/remember')).toMatchObject({ kind: 'remember', content: '' });
  expect(parseIntent(' /forget ')).toEqual({ kind: 'forget', phrase: '' });
});

test('a command takes what would otherwise be ordinary chat', () => {
  expect(parseIntent('/remember when the build is red, nobody merges')).toMatchObject({
    content: 'when the build is red, nobody merges',
  });
  expect(parseIntent('/memory deploys')).toEqual({ kind: 'list', topic: 'deploys' });
});

test('a pasted log is not made a request by its last words', () => {
  expect(parseIntent(`${'the cart timed out\n'.repeat(1_000)}Remember that.`)).toBeUndefined();
});

test('a fact gets the type that its words suggest', () => {
  expect(parseIntent('remember I prefer tabs')).toMatchObject({ type: 'user' });
  expect(parseIntent('remember to always run the formatter')).toMatchObject({ type: 'feedback' });
});

test('text that is pasted after the request goes to the model with it', () => {
  expect(parseIntent('Remember that ids are ULIDs. Now fix this:\n```\nparseInt(id)\n```')).toMatchObject({
    content: 'ids are ULIDs.',
    rest: 'Now fix this:\n```\nparseInt(id)\n```',
  });
});

test.each([
  ['Keep in mind that qty can be zero. Fix total().', 'qty can be zero.'],
  ['Remember that users can be null here. Handle that case in getProfile.', 'users can be null here.'],
  ['Remember that the API returns cents, so divide by 100 in total()', 'the API returns cents'],
  ['Remember: always squash!\n\nThe rest of your list looks right. Go ahead.', 'always squash!'],
  ['remember that qty can be zero, guard the division', 'qty can be zero'],
  ['remember we use UTC and update the date helper', 'we use UTC'],
  ['remember that we use pnpm and install lodash', 'we use pnpm'],
  ['Remember that we always use pnpm and fix the CI script', 'we always use pnpm'],
  ['remember that the port is 4100 but first check the logs', 'the port is 4100'],
  ['remember the port is 4100 now restart it', 'the port is 4100'],
  ['remember that in prod we use Postgres, fix the cart test', 'in prod we use Postgres'],
  ['remember that the port is 4100; update docs', 'the port is 4100'],
  ['记住价格单位是分，改下总价', '价格单位是分'],
  ['Remember that ids are strings. Sanitize inputs in parse.ts', 'ids are strings.'],
  ['Remember that ids are strings. The cart page crashes on load.', 'ids are strings.'],
  ['Remember that ids are strings. total() divides by qty. Fix it.', 'ids are strings.'],
  ['Remember that ids are strings. why is the lookup slow', 'ids are strings.'],
  ['Remember that ids are strings. I clicked Save and got a 500', 'ids are strings.'],
  ['Remember: use pnpm. Fix the build.', 'use pnpm.'],
  ['Remember: never use floats, and fix total()', 'never use floats'],
  ["Don't forget that dates are UTC - convert them in the report", 'dates are UTC'],
  ['Fix total(). Qty can be zero, remember that.', 'Qty can be zero'],
  ['Qty can be zero. Remember that. Handle it in total().', 'Qty can be zero.'],
  ['Remember that the port is 4100.\n```\nError: EADDRINUSE\n```', 'the port is 4100.'],
  ['Remember that the port is 4100\n- fix the proxy\n- update docs', 'the port is 4100'],
  ['Remember these:\n- use tabs\n- no semicolons\n\nNow fix the header', '- use tabs\n- no semicolons'],
  ['Remember that prices are in cents. Arregla el total.', 'prices are in cents.'],
  ['remember that ids are strings, so update the parser', 'ids are strings'],
  ['remember that ids are strings so cast them in src/cart.ts', 'ids are strings'],
  ['remember that ids are strings, the rest looks good', 'ids are strings'],
  ['remember that ids are strings, the build is still failing', 'ids are strings'],
  ['remember that prod is read-only, try again with staging', 'prod is read-only'],
  ['remember that we use Go 1.23, then proceed', 'we use Go 1.23'],
  ['remember we use pnpm, so redo it', 'we use pnpm'],
  ['remember that the limit is 100, I told you twice', 'the limit is 100'],
  ['remember to always squash, your last merge is wrong', 'always squash'],
  ['记住价格单位是分，刚才报错了', '价格单位是分'],
  ['记住接口返回的是分，所以在 total() 里除以 100', '接口返回的是分'],
])('the fact is saved without the task, which is for the model: %j', (message, content) => {
  expect(parseIntent(message)).toMatchObject({ kind: 'remember', content, rest: expect.any(String) });
});

test.each([
  'remember qty can be zero fix total()',
  'remember I prefer tabs, reformat everything',
  'remember that v3 is banned, downgrade to v2',
  'remember that ids are ULIDs then sanitize inputs',
  'remember that prices are in cents, the sidebar is gone',
  'Remember that before release we run e2e, run it now',
  '记住价格单位是分，页面白屏了',
  'remember that ids are strings, the lookup page is broken',
  'Remember that builds are slow, use the cache',
  'remember that we use pnpm and the modal is too wide',
  'remember that in prod we use Postgres, dark mode next',
  'remember to always lint before a commit and the modal opens twice',
  'remember that we use pnpm, adelante',
  '记住价格单位是分，弹窗是空的',
  '记住价格单位是分 弹窗是空的',
  'Remember: to release, bump the version. Tag it. Push the tag.',
  'forget what I said about caching. Please fix the header.',
  'forget what I said about caching and rewrite the loader',
  "forget what I said about tabs, it's wrong. Reformat the file.",
  'Forget the migrations.',
  'ok forget the build',
])('a request that may say more is also for the model: %s', (message) => {
  expect(isOnlyRequest(parseIntent(message))).toBe(false);
});

test.each([
  'remember that we use React, Vite and Tailwind',
  'remember that we use pnpm and Node 22',
  'remember that we use pnpm, not npm',
  'remember that we use tabs in Go and spaces in Python',
  'remember that dev and staging share a database',
  'remember that in tests, use fake timers',
  'remember that we build the app with Vite',
  "Remember that we're on Windows, so always use backslashes",
  'Remember: when CI is red, rerun the job',
  'forget that we build the app with Vite',
])('what surely belongs to the fact needs no model: %s', (message) => {
  expect(isOnlyRequest(parseIntent(message))).toBe(true);
});

test.each([
  'we use Postgres and migrate with Flyway',
  'we squash commits and delete the branch',
  'we use pnpm; npm and yarn break the links',
])('a second habit is saved with the first: %s', (content) =>
  expect(parseIntent(`remember that ${content}`)).toMatchObject({ content }),
);

test.each([
  'I am colour-blind, so label chart lines with words',
  'the office Wi-Fi blocks port 22 so clone over HTTPS',
  'the lambda has 128 MB, so no pandas',
  'the API is rate-limited, so retry with backoff',
  'the first build always fails, just retry',
  'our tables are partitioned, so add a tenant filter to any query',
  'the client is generated, change the spec rather than the code',
  'we ship to schools so tracking scripts are out',
  'when the badge is grey, the runner is broken',
])('what follows from a fact is saved with it: %s', (content) =>
  expect(parseIntent(`remember that ${content}`)).toMatchObject({ content }),
);

test.each(['Remember: fix the cart test', 'forget everything. Please write a poem'])(
  'a task dressed as a request is ordinary chat: %s',
  (message) => expect(parseIntent(message)).toBeUndefined(),
);

test('only a message that says nothing else takes back what was just saved', () => {
  const said = ['actually, forget that', 'No wait, scratch that!', "don't save that", '算了，忘了它吧'];
  expect([...said, 'forget that, use a map', 'forget that approach'].filter(takesBack)).toEqual(said);
});
