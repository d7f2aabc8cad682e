import type { ChatPassageRef } from '../../../shared/chat.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { inSlices } from '../../platform/pacing.ts';
import type { Forgets } from '../forget/keep-out/records.ts';
import { TextIndex } from '../recall/keyword/text-index.ts';
import { parseQuery } from '../recall/query.ts';
import { topItems } from '../recall/top-items.ts';
import { blockOf, entryFor, lineAround } from './excerpts.ts';
import type { ChatHit, ChatSource, ChatText, Passage } from './types.ts';

const MAX_HITS = 50;
const MAX_PER_CHAT = 3;

interface Scored {
  passage: Passage;
  score: number;
}

const bestFirst = (a: Scored, b: Scored): number =>
  b.score - a.score || b.passage.at.localeCompare(a.passage.at);

/** Reads a chat when it is first searched, and again only after it has changed. Nothing is stored. */
export class ChatIndex {
  readonly #source: ChatSource;
  readonly #texts = new TextIndex();
  /** By slot. */
  readonly #passages = new Map<number, Passage>();
  readonly #chats = new Map<string, { version: string; text?: ChatText; slots: number[] }>();

  constructor(source: ChatSource) {
    this.#source = source;
  }

  /** For the user, who can open every chat anyway: the best places in the chats that hold all the words. */
  async find(query: string): Promise<ChatHit[]> {
    const { words, lightWords } = parseQuery(query);
    const ranked = await this.#rank([...words, ...lightWords], 'all', () => true);
    const hits = ranked.length > 0 ? ranked : await this.#holdingLiterally(query);
    return hits.map(({ passage: { chatId, itemId, at, text }, score }) => {
      const title = this.#chats.get(chatId)?.text?.title ?? '';
      return { chatId, itemId, at, title, excerpt: lineAround(text, query), score };
    });
  }

  /** For a model: the best places in the chats but `chatId` that hold any of the words, and that it may read. */
  async findForModel(
    query: string,
    { chatId: own, limit, forgets }: { chatId: string; limit: number; forgets: Forgets },
  ): Promise<ChatPassageRef[]> {
    const mayRead = (passage: Passage): boolean => passage.withMemory && passage.chatId !== own;
    const byTurn = new Map<string, ChatPassageRef>();
    await inSlices(await this.#rank(parseQuery(query).words, 'any', mayRead), async ({ passage }) => {
      const { chatId, itemId, at, turnId } = passage;
      if (byTurn.size < limit && !byTurn.has(turnId) && this.render([passage], query, forgets))
        byTurn.set(turnId, { chatId, itemId, at });
    });
    return [...byTurn.values()];
  }

  /** The block for these places, as far as a model may read them now. Empty if nothing is left. */
  render(places: readonly ChatPassageRef[], query: string, forgets: Forgets): string {
    return blockOf(
      places.map(({ chatId, itemId }) =>
        entryFor(this.#current(chatId)?.passages ?? [], itemId, query, forgets),
      ),
    );
  }

  /** A passage scores for its own words and for those of its chat, so that words from two messages count together. */
  async #rank(
    words: string[],
    need: 'all' | 'any',
    accepts: (passage: Passage) => boolean,
  ): Promise<Scored[]> {
    // Reading one chat can be slow. With an async visitor, `inSlices` can pause after each.
    await inSlices(new Set([...this.#source.ids(), ...this.#chats.keys()]), async (id) => this.#current(id));
    const own = new Map<Passage, number>();
    const bestOfEachWord = new Map<string, Map<string, number>>();
    await inSlices(words, async (word) => {
      const scores = this.#texts.score({ words: [word], lightWords: [], topics: [] });
      for (const slot of scores.matches) {
        const [passage, score] = [this.#passages.get(slot), scores.scoreOf(slot)];
        if (!passage || !accepts(passage)) continue;
        own.set(passage, (own.get(passage) ?? 0) + score);
        const best = bestOfEachWord.get(passage.chatId) ?? new Map<string, number>();
        bestOfEachWord.set(passage.chatId, best.set(word, Math.max(best.get(word) ?? 0, score)));
      }
    });
    return bestOf(
      [...own].flatMap(([passage, score]) => {
        const best = [...(bestOfEachWord.get(passage.chatId)?.values() ?? [])];
        if (need === 'all' && best.length < words.length) return [];
        return { passage, score: best.reduce((sum, each) => sum + each, score) };
      }),
    );
  }

  /** For what the index has no word for: "how to", "=>", or the middle of a hash. */
  async #holdingLiterally(query: string): Promise<Scored[]> {
    const pieces = query.toLowerCase().match(/\S+/g);
    const found: Scored[] = [];
    await inSlices(this.#passages.values(), (passage) => {
      const lower = passage.text.toLowerCase();
      if (pieces?.every((piece) => lower.includes(piece))) found.push({ passage, score: 0 });
    });
    return bestOf(found);
  }

  /** A chat grows at its end, so the passages before the first change keep their slots. */
  #current(id: string): ChatText | undefined {
    const [known, version] = [this.#chats.get(id), this.#source.version(id)];
    if (known?.version === version) return known.text;
    const text = this.#source.read(id);
    const [before, now, slots] = [known?.text?.passages ?? [], text?.passages ?? [], known?.slots ?? []];
    const changed = before.findIndex((passage, index) => passage.text !== now[index]?.text);
    for (const slot of changed < 0 ? [] : slots.splice(changed)) {
      this.#texts.remove(this.#passages.get(slot)?.text ?? '', slot);
      this.#passages.delete(slot);
    }
    for (const [index, passage] of now.entries()) {
      slots[index] ??= this.#texts.add(passage.text);
      this.#passages.set(slots[index], passage);
    }
    this.#chats.set(id, { version, text, slots });
    return text;
  }
}

function bestOf(scored: Scored[]): Scored[] {
  const byChat = [...groupBy(scored, ({ passage }) => passage.chatId).values()];
  return topItems(
    byChat.flatMap((own) => topItems(own, MAX_PER_CHAT, bestFirst)),
    MAX_HITS,
    bestFirst,
  );
}
