import type { UsagePurpose, UsageRow } from '../../shared/usage.ts';

export type Grouping = 'day' | 'model' | 'project';

export type Sum = Pick<UsageRow, 'input' | 'output' | 'cached' | 'reasoning' | 'requests' | 'unreported'>;

type Totals = Record<UsagePurpose, Sum>;

function sum(rows: UsageRow[]): Sum {
  const of = (field: keyof Sum): number => rows.reduce((total, row) => total + row[field], 0);
  return {
    input: of('input'),
    output: of('output'),
    cached: of('cached'),
    reasoning: of('reasoning'),
    requests: of('requests'),
    unreported: of('unreported'),
  };
}

export function totalsOf(rows: UsageRow[]): Totals {
  return {
    chat: sum(rows.filter((row) => row.purpose === 'chat')),
    memory: sum(rows.filter((row) => row.purpose === 'memory')),
  };
}

export function tokensOf(...sums: Sum[]): number {
  return sums.reduce((total, { input, output }) => total + input + output, 0);
}

export interface Group extends Totals {
  name: string;
}

/** Days come newest first; models and projects, largest first. */
export function groupRows(rows: UsageRow[], by: Grouping): Group[] {
  const groups = [...new Set(rows.map((row) => row[by]))].map((name) => ({
    name,
    ...totalsOf(rows.filter((row) => row[by] === name)),
  }));
  return groups.sort((a, b) =>
    by === 'day' ? b.name.localeCompare(a.name) : tokensOf(b.chat, b.memory) - tokensOf(a.chat, a.memory),
  );
}

/** Tokens that a server did not report are unknown, so they never read as zero or as the whole. */
export function describeTokens(tokens: number, { requests, unreported }: Sum): string {
  if (requests === 0) return '–';
  if (unreported === requests) return 'unreported';
  return `${unreported > 0 ? '≥ ' : ''}${tokens.toLocaleString('en')}`;
}

/** The last `length` days by the local calendar, oldest first, as YYYY-MM-DD. */
export function lastDays(length: number, today: Date): string[] {
  return Array.from({ length }, (_, index) => {
    const day = Date.UTC(today.getFullYear(), today.getMonth(), today.getDate() - length + 1 + index);
    return new Date(day).toISOString().slice(0, 10);
  });
}

const DAY_MS = 24 * 60 * 60 * 1000;
const MOST_BARS = 120;

/** The chart's time axis, oldest first, quiet days included. Over a long time, each bar adds up several days. */
export function barsOverTime(rows: UsageRow[], days: string[]): Group[] {
  const all = [...days, ...rows.map(({ day }) => day)].sort();
  const [first, last] = [Date.parse(all[0] ?? ''), Date.parse(all.at(-1) ?? '')];
  const length = (last - first) / DAY_MS + 1;
  const width = Math.ceil(length / MOST_BARS);
  const dayAt = (offset: number): string =>
    new Date(Math.min(first + offset * DAY_MS, last)).toISOString().slice(0, 10);
  return Array.from({ length: Math.ceil(length / width) }, (_, index) => {
    const [from, to] = [dayAt(index * width), dayAt((index + 1) * width - 1)];
    const name = from === to ? from : `${from} to ${to}`;
    return { name, ...totalsOf(rows.filter(({ day }) => day >= from && day <= to)) };
  });
}
