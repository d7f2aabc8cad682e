import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { holdsAllOf } from '../forget/match.ts';
import { parseIntent } from './parse.ts';

const fixture = (name: string) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));
interface Project {
  store: string[];
  cases: { message: string; intent: string; saves?: string; removes?: string | null; alsoAsks?: string }[];
}
const projects: Project[] = [fixture('messages'), ...fixture('more-messages').projects];
const messages = projects.flatMap(({ store, cases }) => cases.map((one) => ({ ...one, store })));
const phrasings: { message: string; intent?: object }[] = fixture('phrasings').cases;

test.each(messages)('$intent: $message', ({ message, intent, saves, removes, alsoAsks, store }) => {
  const parsed = parseIntent(message);
  expect(parsed?.kind ?? 'none').toBe(intent);
  if (parsed?.kind === 'remember') {
    expect(parsed.content).toContain(saves);
    expect(parsed.rest).toEqual(alsoAsks && expect.stringContaining(alsoAsks));
  }
  if (parsed?.kind === 'forget') {
    const matches = store.filter((fact) => holdsAllOf(parsed.phrase)?.(fact));
    expect(matches.length === 1 ? matches[0] : null).toEqual(removes && expect.stringContaining(removes));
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
