import * as z from 'zod';
import type { Finding } from '../miners/finding.ts';
import { keyOf } from './rule-list.ts';

const SHOWN_EVIDENCE = 10;
const KEPT_DAYS = 365;
const DAY_MS = 86_400_000;

/** What is known of a candidate or a rule besides its words. */
const entrySchema = z.object({
  key: z.string(),
  text: z.string(),
  source: z.enum(['log', 'code', 'import']),
  sightings: z.number(),
  evidence: z.array(z.object({ day: z.string(), text: z.string() })),
  /** The days with fresh evidence, oldest first. */
  days: z.array(z.iso.date()),
  isSeen: z.boolean(),
  /** It was in rules.md when last looked at, so if it is missing there, the user took it out. */
  isListed: z.boolean(),
  promotedOn: z.iso.date().optional(),
  retiredOn: z.iso.date().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

/** In the order that they were proposed. A damaged entry costs only itself. */
export const ledgerSchema = z
  .array(z.unknown())
  .transform((all) => all.flatMap((each) => entrySchema.safeParse(each).data ?? []));

export function newEntry(text: string, source: Entry['source']): Entry {
  return {
    key: keyOf(text),
    text,
    source,
    sightings: 0,
    evidence: [],
    days: [],
    isSeen: false,
    isListed: false,
  };
}

/** Days add up, because the log that they came from is cut back as it fills. */
export function withFinding(entry: Entry, { evidence, sightings = evidence.length }: Finding): Entry {
  const days = [...new Set([...entry.days, ...evidence.map(({ day }) => day)])].sort().slice(-KEPT_DAYS);
  return { ...entry, sightings, days, evidence: evidence.slice(-SHOWN_EVIDENCE) };
}

/** What promotion counts. A rule that retired has to earn its place again. */
export function freshDays({ days, retiredOn = '' }: Entry): number {
  return days.filter((day) => day > retiredOn).length;
}

export function daysIdle({ days, promotedOn }: Entry, today: string): number {
  const last = [days.at(-1), promotedOn].filter(Boolean).sort().at(-1) ?? today;
  return (Date.parse(today) - Date.parse(last)) / DAY_MS;
}
