import { expect, test } from 'vitest';
import type { UsageRow } from '../../shared/usage.ts';
import { barsOverTime, describeTokens, groupRows, lastDays, totalsOf } from './totals.ts';

const row = (more: Partial<UsageRow>): UsageRow => ({
  day: '2027-01-12',
  model: 'small',
  project: 'shop',
  purpose: 'chat',
  requests: 1,
  unreported: 0,
  input: 1_000,
  output: 0,
  cached: 0,
  reasoning: 0,
  ...more,
});

test('groups keep chat and memory apart, largest first', () => {
  const groups = groupRows(
    [row({}), row({ model: 'large' }), row({ model: 'large', purpose: 'memory', input: 5 })],
    'model',
  );
  expect(groups.map(({ name, chat, memory }) => [name, chat.input, memory.input])).toEqual([
    ['large', 1_000, 5],
    ['small', 1_000, 0],
  ]);
});

test('unreported tokens read neither as zero nor as the whole', () => {
  const describe = (...rows: UsageRow[]) => describeTokens(totalsOf(rows).chat.input, totalsOf(rows).chat);
  const silent = row({ input: 0, unreported: 1 });
  expect([describe(row({})), describe(silent), describe(row({}), silent), describe()]).toEqual([
    '1,000',
    'unreported',
    '≥ 1,000',
    '–',
  ]);
});

test('days follow the local calendar over the end of a month', () => {
  expect(lastDays(3, new Date(2027, 2, 1, 23, 59))).toEqual(['2027-02-27', '2027-02-28', '2027-03-01']);
});

test.each(['2027-01-10', '2026-10-01', '2019-02-03'])('all time draws every token since %s', (day) => {
  const bars = barsOverTime([row({ day, input: 7 }), row({})], lastDays(7, new Date(2027, 0, 12)));
  expect(bars.map(({ chat }) => chat.input).filter(Boolean)).toEqual([7, 1_000]);
  expect(bars.length).toBeLessThanOrEqual(120);
  expect(bars.at(-1)?.name).toMatch(/2027-01-12$/);
});
