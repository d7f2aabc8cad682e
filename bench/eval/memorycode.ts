import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import type { Complete } from '../../main/memory/extraction/types.ts';
import { contentWords } from '../../main/memory/text/words.ts';
import { startTrial } from './trial.ts';

const dialogueSchema = z.object({
  current: z.array(z.string()),
  replaced: z.array(z.string()),
  chats: z.array(
    z.object({
      teaches: z.array(z.string()),
      turns: z.array(z.object({ user: z.string(), assistant: z.string() })),
    }),
  ),
});
type Dialogue = z.infer<typeof dialogueSchema>;

export async function readDialogues(file: string): Promise<Dialogue[]> {
  const text = new TextDecoder().decode(await readFile(file));
  return z.object({ dialogues: z.array(dialogueSchema) }).parse(JSON.parse(text)).dialogues;
}

const QUOTED = /'([^']+)'/;
/** The labels' own phrasing, which the dialogues vary freely. */
const PHRASING =
  /\b(?:always|never|use|start|end|include|add|names|statements|module|string|single|all|your|code|preferred|even if it is not used)\b/g;

/** A fact states a rule if it holds the rule's quoted text exactly, and the things that the rule is about. */
export function states(fact: string, rule: string): boolean {
  const quoted = QUOTED.exec(rule)?.[1];
  const words = new Set(contentWords(fact));
  const holdsQuoted =
    !quoted || fact.split(/[^\w@]+/).some((token) => token.replace('@', '') === quoted.replace('@', ''));
  return (
    holdsQuoted &&
    contentWords(rule.replace(QUOTED, '').replace(PHRASING, '')).every((word) => words.has(word))
  );
}

/** The first whole chats that make up `limit` turns, with the rules as they stand at that point. */
export function opening(dialogue: Dialogue, limit: number): Dialogue {
  let turns = 0;
  const chats = dialogue.chats.filter((chat) => {
    turns += chat.turns.length;
    return turns - chat.turns.length < limit;
  });
  if (chats.length === dialogue.chats.length) return dialogue;
  const scored = [...dialogue.current, ...dialogue.replaced];
  const taught = chats.flatMap(({ teaches }) => teaches).filter((rule) => scored.includes(rule));
  const subject = (rule: string): string => rule.replace(QUOTED, '').replace(/\w+_?case/i, '');
  const replaced = taught.filter(
    (rule, index) =>
      dialogue.replaced.includes(rule) &&
      taught.slice(index + 1).some((later) => subject(later) === subject(rule)),
  );
  return { chats, replaced, current: taught.filter((rule) => !replaced.includes(rule)) };
}

const NO_SCORE = {
  turns: 0,
  failures: 0,
  current: 0,
  currentHeld: 0,
  replaced: 0,
  replacedLive: 0,
  suggested: 0,
  proposed: 0,
  live: 0,
  /** Live facts that state none of the rules that were taught. */
  junk: 0,
};
export type MemoryCodeScore = typeof NO_SCORE;

export async function scoreMemoryCode(
  dialogues: Dialogue[],
  limit: number,
  complete: Complete | undefined,
  log: (line: string) => void,
): Promise<MemoryCodeScore> {
  const score = { ...NO_SCORE };
  for (const dialogue of dialogues) {
    const { chats, current, replaced } = opening(dialogue, limit - score.turns);
    const trial = await startTrial(complete);
    for (const { turns } of chats) {
      for (const [index, turn] of turns.entries()) {
        const { suggested, failure } = await trial.observe({
          ...turn,
          previous: turns[index - 1]?.assistant,
        });
        score.turns++;
        score.suggested += suggested;
        if (failure) score.failures++;
      }
    }
    const { memories, proposals } = await trial.end();
    const facts = memories.map(({ content }) => content);
    const taught = chats.flatMap(({ teaches }) => teaches);
    // "With i_ instead of g_" names the old rule only to end it.
    const outOfDate = facts.filter((fact) => !current.some((rule) => states(fact, rule)));
    log(JSON.stringify({ current, replaced, facts }, null, 1));

    score.current += current.length;
    score.currentHeld += current.filter((rule) => facts.some((fact) => states(fact, rule))).length;
    score.replaced += replaced.length;
    score.replacedLive += replaced.filter((rule) => outOfDate.some((fact) => states(fact, rule))).length;
    score.proposed += proposals.length;
    score.live += facts.length;
    score.junk += facts.filter((fact) => !taught.some((rule) => states(fact, rule))).length;
    if (score.turns >= limit) break;
  }
  return score;
}
