import { usefulCommand } from '../../platform/command.ts';
import { PURPOSES } from '../../platform/command-purpose.ts';
import { type Entry, entriesOf, type Line, type Section } from './log-file.ts';

const LIMITS: Record<Section, number> = { commands: 40, files: 200 };

/** It passed, or failed only because of the code, as a red test does. */
export function hasRun({ ok, red }: Entry): boolean {
  return ok + red > 0;
}

/** Most useful first. Among equals the later line leads, as it is the newer. */
export function byUsefulness(entries: readonly Entry[]): Entry[] {
  return entries
    .map((entry) => ({ entry, score: scoreOf(entry) }))
    .reverse()
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}

/** Runs count logarithmically: no one-off, however often repeated, outranks the project's own test command. */
function scoreOf(entry: Entry): number {
  const runs = Math.log2(1 + entry.ok + entry.failed);
  const command = entry.section === 'commands' ? usefulCommand(entry.name) : undefined;
  if (!command?.purpose) return runs;
  const isGeneral = command.stem === command.text;
  const rank = PURPOSES.length - PURPOSES.indexOf(command.purpose);
  return runs + (isGeneral ? (hasRun(entry) ? 40 : 20) + rank : rank / 2);
}

/**
 * Drops the least useful entries past the limit. One with a note is the user's and stays. So does the newest,
 * or nothing new could ever build up a count in a full log.
 */
export function trim(lines: readonly Line[], section: Section, newest?: string): readonly Line[] {
  const entries = entriesOf(lines, section);
  const excess = entries.length - LIMITS[section];
  if (excess <= 0) return lines;
  const droppable = lines.flatMap(({ entry }, index) => {
    const hasNote = entry?.note || /^[ \t]+\S/.test(lines[index + 1]?.text ?? '');
    return entry?.section === section && entry.name !== newest && !hasNote ? [entry] : [];
  });
  const dropped = new Set(byUsefulness(droppable).slice(-excess));
  return lines.filter(({ entry }) => !entry || !dropped.has(entry));
}
