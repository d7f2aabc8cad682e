// An index line gives a fact a title and a wording. Those that a person wrote are used. Those that were cut
// from the fact's text are not, because after a hand edit they would bring the old text back.
import type { Memory } from '../../../../shared/memory.ts';
import { looseText } from '../../text/same-text.ts';
import { checksum, holdsLostWord, oneLine, summaryOf, titleFor } from '../wording.ts';
import { type Fact, mayBeOutdated } from './fact.ts';
import type { Block } from './index-blocks.ts';
import { autoComment, lineWording } from './index-line.ts';

export type Labels = Pick<Memory, 'title' | 'summary'>;

/** Decides, fact by fact, whether the index's labels or the file's own count. */
export class IndexLabels {
  /** By id: a wording that is known to come from an earlier text of the fact. */
  readonly #stale = new Map<string, string>();
  /** By id: the wording for a file with no hash. Only the history can tell whether it was cut from an earlier text. */
  readonly #toLookUp = new Map<string, string>();
  /** By id: the wording that the history has been searched for, so that it is not searched again. */
  readonly #lookedUp = new Map<string, string>();

  get needsHistory(): boolean {
    return this.#toLookUp.size > 0;
  }

  of(id: string, fact: Fact, entry: Block | undefined): Labels {
    if (!entry?.link) return fact;
    const { wording } = entry.link;
    const isGenerated = this.#isGenerated(id, fact, entry);
    if (!isGenerated && fact.state === 'unhashed' && this.#lookedUp.get(id) !== wording)
      this.#toLookUp.set(id, wording);
    return { title: this.#titleOf(id, fact, entry), summary: isGenerated ? fact.summary : oneLine(wording) };
  }

  /** Whether the entry still holds what the fact's text no longer says. */
  isOutdated(id: string, fact: Fact, entry: Block): boolean {
    const wording = entry.link?.wording;
    if (!wording || wording === fact.summary || wording === lineWording(fact.summary)) return false;
    if (wording === this.#stale.get(id) || entry.comments.includes(autoComment(wording))) return true;
    return fact.state !== 'unhashed' && this.#isGenerated(id, fact, entry);
  }

  /** A line becomes stale when a hand edit takes one of its words out of the fact. */
  factChanged(id: string, fact: Fact | undefined, earlier: Fact, entry: Block | undefined): void {
    this.#lookedUp.delete(id);
    if (!fact) this.#stale.delete(id);
    if (!fact || fact.state === 'intact' || fact.content === earlier.content) return;
    const { title = '', wording = '' } = entry?.link ?? {};
    // The title counts only in a generated line, so that a person's wording is not lost for an outdated title.
    const label = entry && this.#isGenerated(id, earlier, entry) ? `${title} ${wording}` : wording;
    if (holdsLostWord(label, earlier.content, fact.content)) this.#stale.set(id, wording);
  }

  /** Takes in a text that the fact once had. Returns whether its line turns out to be cut from that. */
  lookUp(id: string, fact: Fact, earlierText: string): boolean {
    const wording = this.#toLookUp.get(id);
    if (!wording || earlierText === fact.content || wording !== lineWording(summaryOf(earlierText)))
      return false;
    this.#stale.set(id, wording);
    return true;
  }

  endLookUp(): void {
    for (const [id, wording] of this.#toLookUp) this.#lookedUp.set(id, wording);
    this.#toLookUp.clear();
  }

  /** Whether the wording was made from the fact's text, now or earlier, and not written by anyone. */
  #isGenerated(id: string, fact: Fact, { link, comments }: Block): boolean {
    const wording = link?.wording ?? '';
    if (wording === '' || wording === fact.description || wording === this.#stale.get(id)) return true;
    return (
      wording === lineWording(fact.description) ||
      checksum(wording) === fact.lineHash ||
      comments.includes(autoComment(wording)) ||
      (fact.state === 'unhashed' && looseText(fact.description).startsWith(looseText(wording)))
    );
  }

  #titleOf(id: string, fact: Fact, { link, comments }: Block): string {
    const title = link?.title.trim();
    if (!title || title === fact.title || title === id || title.endsWith('.md')) return fact.title;
    if (title === lineWording(fact.title) || comments.includes(autoComment(link?.wording ?? '')))
      return fact.title;
    const mayBeStale = this.#stale.get(id) === link?.wording || mayBeOutdated(title, fact);
    return mayBeStale ? titleFor(fact.content, title) : title;
  }
}
