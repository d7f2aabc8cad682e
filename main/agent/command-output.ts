import { stripVTControlCharacters } from 'node:util';
import { tailOf } from './clip.ts';

const KEPT_CHARACTERS = 200_000;
/** The room that a result keeps for the notes around its output. */
export const NOTE_TOKENS = 60;

/** The end of what a command has written. However much it writes, this stays small. */
export class CommandOutput {
  /** Characters so far, the dropped ones included. It marks a place to read on from. */
  written = 0;
  #kept = '';

  add(text: string): void {
    this.written += text.length;
    this.#kept += text;
    if (this.#kept.length > KEPT_CHARACTERS * 2) this.#kept = this.#kept.slice(-KEPT_CHARACTERS);
  }

  /** What a terminal would be left showing: no colours, and only the last state of a progress line. */
  tail(tokens: number, from = 0): string {
    const start = from - (this.written - this.#kept.length);
    const text = stripVTControlCharacters(this.#kept.slice(Math.max(start, 0)))
      .replaceAll('\0', '')
      .split('\n')
      .map((line) => line.split('\r').findLast(Boolean) ?? '')
      .join('\n')
      .trimEnd();
    const tail = tailOf(text, tokens);
    if (tail === text && start >= 0) return text;
    return `[Earlier output was left out.]\n${tail.slice(tail.indexOf('\n') + 1)}`;
  }
}
