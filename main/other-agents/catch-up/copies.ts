import { createHash } from 'node:crypto';
import type { Prompt } from './transcripts.ts';

/** Stands for a text, so that telling copies apart does not mean holding every message. One copy may quote a paste. */
export function digestOf(...texts: string[]): string {
  const letters = texts.join('\0').replace(/[\s>]+/g, '');
  return createHash('sha256').update(letters).digest('base64').slice(0, 12);
}

/** Tells of each prompt whether it came before. A fork or a resumed session copies prompts with their times. */
export function copyDetector(): (prompt: Prompt, id?: string) => boolean {
  const seen = new Set<string>();
  return ({ time, text }, id = '') => seen.size === seen.add(digestOf(id, String(time), text)).size;
}
