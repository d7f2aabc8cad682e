const OPEN = '<think>';
const CLOSE = '</think>';
/** How much white space is held back to see what follows it. */
const MAX_HELD = 200;

/**
 * A reply's text and reasoning as they grow, with reasoning that a server left in the text moved to its place.
 * Only the newest piece is ever searched, so a long reply costs linear time.
 */
export class ReplyText {
  text = '';
  reasoning = '';
  /** `untagged` may still be reasoning: some chat templates put the opening tag in the prompt. */
  #reading: 'start' | 'tagged' | 'untagged' | 'text' = 'start';
  /** What may be part of a tag, or a tag whose meaning depends on what follows. */
  #held = '';
  #lastCharacter = '';
  #insideCode = false;

  addReasoning(piece: string): void {
    // A server that sends reasoning apart leaves none in the text.
    if (this.#reading === 'start') this.#reading = 'text';
    this.reasoning += piece;
  }

  addText(piece: string): void {
    this.#held += piece;
    if (this.#reading === 'start') this.#readStart();
    if (this.#reading === 'tagged' || this.#reading === 'untagged') this.#readToClosingTag();
    if (this.#reading === 'text') this.#release(this.#held.length);
  }

  end(): void {
    this.#release(this.#held.length);
  }

  #readStart(): void {
    const start = this.#held.trimStart();
    if (start.startsWith(OPEN)) {
      this.#held = start.slice(OPEN.length);
      this.#reading = 'tagged';
    } else if (!OPEN.startsWith(start) || this.#held.length > MAX_HELD) {
      this.#reading = 'untagged';
    }
  }

  #readToClosingTag(): void {
    const at = this.#held.indexOf(CLOSE);
    this.#release(at < 0 ? this.#held.length - halfTagLength(this.#held) : at);
    if (at < 0) return;
    const after = this.#held.slice(CLOSE.length);
    if (this.#reading === 'untagged') {
      if (!after.trim() && after.length < MAX_HELD) return;
      // A reply about code may well mention the tag. A real one ends a line or a sentence, and none goes on after it.
      const real =
        !this.#insideCode && /[\n.!?。！？]/.test(this.#lastCharacter) && !/^( +\p{Ll}|[,.;:)])/u.test(after);
      this.#reading = 'text';
      if (!real || this.text.includes(OPEN)) return;
      [this.reasoning, this.text] = [this.text, ''];
    }
    this.reasoning = this.reasoning.trim();
    this.#held = after;
    this.#reading = 'text';
  }

  #release(length: number): void {
    const piece = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    if (this.#reading === 'tagged') this.reasoning += this.reasoning ? piece : piece.trimStart();
    else this.text += this.reasoning && !this.text ? piece.trimStart() : piece;
    if (piece.split('`').length % 2 === 0) this.#insideCode = !this.#insideCode;
    this.#lastCharacter = piece.at(-1) ?? this.#lastCharacter;
  }
}

function halfTagLength(text: string): number {
  const start = text.lastIndexOf('<');
  return start >= 0 && CLOSE.startsWith(text.slice(start)) ? text.length - start : 0;
}
