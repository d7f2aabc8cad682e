const FRAGMENT_LENGTH = 4;
const BUCKET_BITS = 16;

/** A word's fragments. The spaces make its start and its end count as letters. */
export function fragmentsOf(word: string): string[] {
  const padded = ` ${word} `;
  return Array.from({ length: word.length - 1 }, (_, at) => padded.slice(at, at + FRAGMENT_LENGTH));
}

/**
 * Finds words by a fragment. It chains numbers in hash buckets: a map of the fragments themselves took a
 * fifth of the time of a cold index.
 */
export class FragmentIndex<T extends { word: string }> {
  /** For each bucket its newest link, and for each link the one before it. Link 0 is the end. */
  readonly #newest = new Int32Array(2 ** BUCKET_BITS);
  readonly #previous: number[] = [0];
  readonly #items: (T | undefined)[] = [undefined];

  add(item: T): void {
    const { word } = item;
    let window = 0x20;
    for (let i = 0; i <= word.length; i++) {
      window = slide(window, i < word.length ? word.charCodeAt(i) : 0x20);
      if (i < FRAGMENT_LENGTH - 2) continue;
      const bucket = bucketOf(window);
      if (this.#items[this.#newest[bucket] as number] === item) continue;
      this.#previous.push(this.#newest[bucket] as number);
      this.#newest[bucket] = this.#items.push(item) - 1;
    }
  }

  holding(fragment: string): T[] {
    let window = 0;
    for (let i = 0; i < FRAGMENT_LENGTH; i++) window = slide(window, fragment.charCodeAt(i));
    const found: T[] = [];
    for (let link = this.#newest[bucketOf(window)]; link; link = this.#previous[link]) {
      const item = this.#items[link] as T;
      if (` ${item.word} `.includes(fragment)) found.push(item);
    }
    return found;
  }
}

/** The low bytes of the last four characters, in one number. */
function slide(window: number, code: number): number {
  return (window << 8) | (code & 0xff);
}

function bucketOf(window: number): number {
  return Math.imul(window, 0x9e3779b1) >>> (32 - BUCKET_BITS);
}
