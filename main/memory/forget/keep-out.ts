import { createHash, randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Memory } from '../../../shared/memory.ts';
import type { Checked, Job } from '../extraction/job.ts';
import { isQuestion } from '../text/cues.ts';
import { keyWords } from '../text/key-words.ts';
import { sentencesOf } from '../text/sentences.ts';
import { plainText } from '../text/words.ts';

/** Past this many texts, a mark bars earlier turns altogether. */
const MAX_PRINTS = 200;

/**
 * What is left of a forgetting: its time, and for each text a salted 16-bit hash of each key word, sorted.
 * That is enough to recognise a rewording, while any one hash fits countless words.
 */
export const markSchema = z.object({
  at: z.iso.datetime(),
  salt: z.string(),
  prints: z.array(z.array(z.int())).or(z.literal('everything')),
});
export type Mark = z.infer<typeof markSchema>;

function wordsOf(text: string): string[] {
  const words = keyWords(text);
  return words.length > 0 ? words : [plainText(text)];
}

function printOf(words: string[], salt: string): number[] {
  return words
    .map((word) => createHash('sha256').update(`${salt}${word}`).digest().readUInt16BE())
    .sort((a, b) => a - b);
}

export function markOf(memories: readonly Memory[], at: Date): Mark {
  const salt = randomUUID();
  const texts = memories.flatMap(({ content, quote }) => (quote ? [content, quote] : [content]));
  const prints = texts.length > MAX_PRINTS ? 'everything' : texts.map((text) => printOf(wordsOf(text), salt));
  return { at: at.toISOString(), salt, prints };
}

/** The share of the shorter text's key words that a forgotten text has too, from 0 to 1. */
export function likeness(text: string, marks: readonly Mark[]): number {
  const words = wordsOf(text);
  const shares = marks.flatMap(({ prints, salt }) => {
    if (prints === 'everything') return 1;
    const own = new Set(printOf(words, salt));
    return prints.map(
      (print) => print.filter((hash) => own.has(hash)).length / Math.min(print.length, own.size),
    );
  });
  return shares.reduce((most, share) => Math.max(most, share), 0);
}

function isForgotten(text: string, marks: readonly Mark[]): boolean {
  return likeness(text, marks) >= 0.5;
}

export function bringsBack(
  { content, quote, title }: Pick<Checked, 'content' | 'quote' | 'title'>,
  marks: readonly Mark[],
): boolean {
  return [`${title ?? ''}\n${content}`, content, quote].some((text) => text && isForgotten(text, marks));
}

export function marksAfter(startedAt: string, marks: readonly Mark[]): Mark[] {
  return marks.filter((mark) => mark.at > startedAt);
}

/** The marks that recognise a text, and so can bar more than the turns before them. */
export function recognising(marks: readonly Mark[]): Mark[] {
  return marks.filter(({ prints }) => prints !== 'everything');
}

function without(text: string, unwanted: (sentence: string) => boolean): string {
  const sentences = sentencesOf(text);
  const kept = sentences.filter((sentence) => !unwanted(sentence));
  return kept.length === sentences.length ? text : kept.join('\n');
}

/** The job without the sentences that say what was forgotten. */
export function scrub(job: Job, marks: readonly Mark[]): Job {
  const clean = (text: string): string => without(text, (sentence) => isForgotten(sentence, marks));
  const { exchange, saved, plan } = job;
  return {
    ...job,
    exchange: {
      typed: clean(exchange.typed),
      pasted: clean(exchange.pasted),
      assistant: clean(exchange.assistant),
      previous: clean(exchange.previous),
    },
    saved: saved && !isForgotten(saved, marks) ? saved : undefined,
    plan: plan && { ...plan, changes: plan.changes.filter((change) => !bringsBack(change, marks)) },
  };
}

/**
 * The job less what was forgotten after its turn began. The assistant may repeat a fact from its chat long
 * after that, so its statements go whenever they were made. Its questions stay, for the user may say yes.
 */
export function withoutForgotten(job: Job, marks: readonly Mark[]): Job {
  if (marks.length === 0) return job;
  const clean = (text: string): string =>
    without(text, (sentence) => !isQuestion(sentence) && isForgotten(sentence, recognising(marks)));
  const { exchange } = job;
  const cleaned = { ...exchange, assistant: clean(exchange.assistant), previous: clean(exchange.previous) };
  return scrub({ ...job, exchange: cleaned }, marksAfter(job.startedAt, marks));
}
