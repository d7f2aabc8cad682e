import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import type { Complete } from '../../main/memory/extraction/types.ts';
import { MEMORY_TYPES } from '../../shared/memory.ts';
import { startTrial } from './trial.ts';

export const LABELLED_TURNS = new URL(
  '../../main/memory/extraction/rules/fixtures/turns.json',
  import.meta.url,
);

const turnSchema = z.object({
  user: z.string(),
  assistant: z.string().default(''),
  previous: z.string().optional(),
  instructions: z.string().optional(),
  known: z.array(z.string()).default([]),
  keep: z.array(z.object({ type: z.enum(MEMORY_TYPES), holds: z.array(z.string()) })),
  gone: z.string().optional(),
  plain: z.boolean().default(false),
});
type LabelledTurn = z.infer<typeof turnSchema>;

export async function readTurns(file: string | URL): Promise<LabelledTurn[]> {
  const text = new TextDecoder().decode(await readFile(file));
  return z.object({ cases: z.array(turnSchema) }).parse(JSON.parse(text)).cases;
}

/** The file is sorted by kind, so a short run takes turns from all over it. */
export function spread<T>(items: T[], limit: number): T[] {
  const step = Math.max(1, items.length / limit);
  return items.filter((_, index) => Math.floor(index / step) !== Math.floor((index - 1) / step));
}

const NO_SCORE = {
  turns: 0,
  failures: 0,
  facts: 0,
  found: 0,
  foundWithType: 0,
  onlyProposed: 0,
  plainFacts: 0,
  plainFoundWithType: 0,
  /** Turns after which a live fact still held text that had to go. */
  staleLeft: 0,
  emptyTurns: 0,
  emptyTurnsSavedFrom: 0,
  /** Every change from a turn with nothing to keep is junk. What is neither proposed nor saved was dropped. */
  junkSuggested: 0,
  junkProposed: 0,
  junkSaved: 0,
};
export type TurnsScore = typeof NO_SCORE;

export async function scoreTurns(
  turns: LabelledTurn[],
  complete: Complete | undefined,
  log: (line: string) => void = () => {},
): Promise<TurnsScore> {
  const score = { ...NO_SCORE, turns: turns.length };
  for (const turn of turns) {
    const { user, assistant, previous, known, keep, gone, plain } = turn;
    const trial = await startTrial(complete, turn);
    const { suggested, failure } = await trial.observe({ user, assistant, previous });
    const { memories, proposals } = await trial.end();
    const saved = memories.filter(({ content }) => !known.includes(content));
    const lost = known.filter((text) => !memories.some(({ content }) => content === text));
    log(
      JSON.stringify({
        user: user.slice(-100),
        failure,
        saved: saved.map(({ type, content }) => `${type}: ${content}`),
        proposed: proposals.map(({ content, reason }) => `${content} (${reason})`),
      }),
    );

    if (failure) score.failures++;
    if (gone && memories.some(({ content }) => content.includes(gone))) score.staleLeft++;
    for (const { type, holds } of keep) {
      const isIt = ({ content }: { content: string }): boolean =>
        holds.every((word) => content.toLowerCase().includes(word.toLowerCase()));
      const withType = Number(saved.some((memory) => isIt(memory) && memory.type === type));
      score.facts++;
      score.found += Number(saved.some(isIt));
      score.foundWithType += withType;
      score.onlyProposed += Number(!saved.some(isIt) && proposals.some(isIt));
      score.plainFacts += Number(plain);
      score.plainFoundWithType += plain ? withType : 0;
    }
    if (keep.length > 0) continue;
    const written = Math.max(saved.length, lost.length);
    score.emptyTurns++;
    score.emptyTurnsSavedFrom += Number(written > 0);
    score.junkSuggested += suggested;
    score.junkProposed += proposals.length;
    score.junkSaved += written;
  }
  return score;
}
