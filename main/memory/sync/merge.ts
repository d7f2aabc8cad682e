// Merges two versions of one fact, field by field. It reads and writes nothing.

import { labelsOf } from '../store/wording.ts';
import { isSameText } from '../text/same-text.ts';
import { type Fact, type FactRecord, FIELDS, type Field, hashesOf, union, unseen } from './record.ts';

type Merged = Pick<FactRecord, 'fact' | 'changes'>;
type Live = FactRecord & { fact: Fact };

const KEYS: Record<Field, (keyof Fact)[]> = {
  text: ['content', 'source', 'chatId', 'updatedAt'],
  labels: ['title', 'summary'],
  quote: ['quote'],
  type: ['type'],
  tags: ['tags'],
  importance: ['importance'],
  pinned: ['pinned'],
  guard: ['guard'],
};
/** These describe a text, and so come from the side whose text is kept. */
const OF_THE_TEXT: readonly Field[] = ['text', 'labels', 'quote'];

const isLive = (record: FactRecord): record is Live => record.fact !== undefined;

const newIn = (one: FactRecord, other: FactRecord, field: Field): string[] =>
  unseen(one.changes[field], other.changes[field]);

/** `conflict` when each side has another text, or another guard, and neither came from the other's. */
export function mergeRecords(mine: FactRecord, theirs: FactRecord): Merged | 'conflict' {
  const [forgotHere, forgotThere] = [forgotPoint(mine, theirs), forgotPoint(theirs, mine)];
  if (forgotHere && forgotThere) return withSharedLines(mine, theirs);
  const winner = forgotHere ? mine : forgotThere ? theirs : sideOfText(mine, theirs);
  if (!winner) return 'conflict';
  if (!isLive(mine) || !isLive(theirs)) return winner;

  const merged = { fact: { ...theirs.fact }, changes: { ...theirs.changes } };
  const textsDiffer = mine.fact.content !== theirs.fact.content;
  for (const field of FIELDS) {
    const isMine = newIn(mine, theirs, field).length > 0;
    const isContested = isMine && newIn(theirs, mine, field).length > 0;
    if (field === 'text' || (textsDiffer && OF_THE_TEXT.includes(field))) {
      if (winner === mine) take(merged, mine, field);
    } else if (!isContested) {
      if (isMine) take(merged, mine, field);
    } else if (field === 'guard') {
      if (!theirs.fact.guard) take(merged, mine, field);
      else if (mine.fact.guard && hashesOf(mine.fact).guard !== hashesOf(theirs.fact).guard)
        return 'conflict';
    } else if (field === 'tags') {
      merged.fact.tags = union(mine.fact.tags, theirs.fact.tags).sort();
      merged.changes.tags = union(mine.changes.tags, theirs.changes.tags);
    } else if (field === 'quote' && !mine.fact.quote) {
      // A forget may have taken it.
      take(merged, mine, field);
    }
  }
  return merged;
}

/** An edit beats a removal. */
function sideOfText(mine: FactRecord, theirs: FactRecord): FactRecord | undefined {
  if (newIn(mine, theirs, 'text').length === 0) return theirs;
  if (newIn(theirs, mine, 'text').length === 0) return mine;
  if (!mine.fact) return theirs;
  if (!theirs.fact) return mine;
  return isSameText(mine.fact.content, theirs.fact.content) ? theirs : undefined;
}

/** Whether `one` forgot a point of the text, which `other` may still hold. */
function forgotPoint(one: FactRecord, other: FactRecord): boolean {
  return newIn(one, other, 'text').some((change) => one.erasures?.includes(change));
}

/** Each side forgot a point, so only what both still have stays. */
function withSharedLines(mine: FactRecord, theirs: FactRecord): Merged {
  const changes = Object.fromEntries(
    FIELDS.map((field) => [field, union(mine.changes[field], theirs.changes[field])]),
  );
  const lines = new Set(mine.fact?.content.split(/\r?\n/));
  const shared = theirs.fact?.content.split(/\r?\n/).filter((line) => lines.has(line));
  const content = shared?.join('\n').trim();
  if (!mine.fact || !theirs.fact || !content) return { changes };
  const { tags, guard } = mine.fact;
  const fact = {
    ...theirs.fact,
    ...labelsOf(content),
    content,
    quote: undefined,
    tags: theirs.fact.tags.filter((tag) => tags.includes(tag)),
    guard: guard && theirs.fact.guard,
  };
  return { fact, changes };
}

function take(merged: Required<Merged>, from: Live, field: Field): void {
  Object.assign(merged.fact, Object.fromEntries(KEYS[field].map((key) => [key, from.fact[key]])));
  merged.changes[field] = from.changes[field];
}
