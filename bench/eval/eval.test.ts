import { expect, test } from 'vitest';
import { opening, states } from './memorycode.ts';
import { LABELLED_TURNS, readTurns, scoreTurns, spread } from './turns.ts';

test('the on-device rules, behind the checks, find nine in ten plain facts and save from at most 1 in 25 empty turns', async () => {
  const score = await scoreTurns(await readTurns(LABELLED_TURNS), undefined);
  expect(score.plainFoundWithType / score.plainFacts).toBeGreaterThanOrEqual(0.9);
  expect(score.emptyTurnsSavedFrom / score.emptyTurns).toBeLessThanOrEqual(1 / 25);
  expect(score).toMatchObject({ staleLeft: 0, failures: 0 });
});

test('junk is counted by what became of it, and a failed reply is a failure', async () => {
  const turn = { user: 'The cart is slow.', assistant: 'Use Redis.', keep: [], known: [], plain: false };
  const add = (content: string, quote: string) => ({ action: 'add', type: 'project', content, quote });
  const replies = [
    JSON.stringify([add(turn.user, turn.user), add('Use Redis', turn.user), add('Use Redis', 'Use Redis')]),
  ];
  const score = await scoreTurns([turn, turn], async () => replies.shift() ?? 'Sorry.');
  expect(score).toMatchObject({
    junkSuggested: 3,
    junkProposed: 1,
    junkSaved: 1,
    emptyTurnsSavedFrom: 1,
    failures: 1,
  });
});

test('a short run samples the whole file', () => {
  expect(spread([0, 1, 2, 3, 4, 5, 6, 7, 8], 3)).toEqual([0, 3, 6]);
  expect(spread([0, 1], Number.POSITIVE_INFINITY)).toEqual([0, 1]);
});

test('a fact states a rule by its subject and its exact prefix', () => {
  const rule = "always start method names with 'm_'";
  expect(states('Prefix every method with "m_".', rule)).toBe(true);
  expect(states("Prefix every method with 'um_'.", rule)).toBe(false);
  expect(states("Prefix every variable with 'm_'.", rule)).toBe(false);
});

test('in a short run, a rule is current until its replacement is taught', () => {
  const rules = ['a_', 'b_', 'c_'].map((prefix) => `always start method names with '${prefix}'`);
  const chats = rules.map((rule) => ({ teaches: [rule], turns: [{ user: rule, assistant: '' }] }));
  const short = opening({ chats, current: rules.slice(2), replaced: rules.slice(0, 2) }, 2);
  expect(short).toMatchObject({ current: [rules[1]], replaced: [rules[0]] });
});
