/** Keeps the first few of many items in a given order, without sorting them all. */
export class TopItems<T> {
  readonly #limit: number;
  readonly #compare: (a: T, b: T) => number;
  #items: T[] = [];
  /** Whatever does not come before this one is out. */
  last: T | undefined;

  constructor(limit: number, compare: (a: T, b: T) => number) {
    this.#limit = limit;
    this.#compare = compare;
  }

  offer(item: T): void {
    if (this.last !== undefined && this.#compare(item, this.last) >= 0) return;
    if (this.#items.push(item) >= 2 * this.#limit) this.last = this.sorted().at(-1);
  }

  sorted(): T[] {
    this.#items = this.#items.sort(this.#compare).slice(0, this.#limit);
    return this.#items;
  }
}

export function topItems<T>(items: Iterable<T>, limit: number, compare: (a: T, b: T) => number): T[] {
  const best = new TopItems(limit, compare);
  for (const item of items) best.offer(item);
  return best.sorted();
}
