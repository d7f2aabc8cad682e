// A forget travels as a line with no text: the fact's identity, then those of its conflicts' other texts that stay.
import { join } from 'node:path';
import { groupBy } from '../../../shared/group-by.ts';
import { writeAtomic } from '../../platform/files.ts';
import { withLock } from '../../platform/lock.ts';
import { machineDir } from './places.ts';
import { IDENTITY } from './record.ts';
import { linesOf, readText } from './text-files.ts';

const LINE = new RegExp(`^${IDENTITY}(?: ${IDENTITY})*$`);

export const parseForgets = (text?: string): string[] => linesOf(text).filter((line) => LINE.test(line));

export const formatForgets = (lines: readonly string[]): string => `${lines.toSorted().join('\n')}\n`;

export const isSplitFrom = (identity: string, origin: string): boolean => identity.startsWith(`${origin}-`);

export const originOf = (identity: string): string => identity.slice(0, 16);

/** A forget beats an edit, also one that a conflict has set apart before the forget arrived. */
export function forgottenBy(lines: readonly string[]): (identity: string) => boolean {
  const byOrigin = groupBy(lines, originOf);
  return (identity) =>
    (byOrigin.get(originOf(identity)) ?? []).some((line) => {
      const isIt = (named: string): boolean => identity === named || isSplitFrom(identity, named);
      const [forgotten = '', ...staying] = line.split(' ');
      return isIt(forgotten) && !staying.some(isIt);
    });
}

/** One list for the whole machine, since a memory keeps its identity when it moves to another store. It only grows. */
const fileIn = (root: string): string => join(machineDir(root), 'forgotten.txt');

export async function readForgets(root: string): Promise<string[]> {
  return parseForgets(await readText(fileIn(root)));
}

export async function addForgets(root: string, lines: readonly string[]): Promise<void> {
  if (lines.length === 0) return;
  await withLock(`${fileIn(root)}.lock`, async () => {
    const known = await readForgets(root);
    const all = new Set([...known, ...lines]);
    if (all.size > known.length) await writeAtomic(fileIn(root), formatForgets([...all]));
  });
}
