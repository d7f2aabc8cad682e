// What an erasure or a move does to the history, and to the memories that stay.
import type { Memory } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import type { Backend } from '../../store/backend.ts';
import { DEFAULT_IMPORTANCE } from '../../store/checks.ts';
import type { MovedHistory } from '../../store/collection.ts';
import { type HistoryRecord, renamed, storedOf } from '../../store/history.ts';
import { labelsOf } from '../../store/wording.ts';
import type { ErasedText } from './erased-text.ts';

interface Erasing {
  records: readonly HistoryRecord[];
  /** The records of the memories that are being erased, by id. */
  histories: ReadonlyMap<string, HistoryRecord[]>;
  erased: ErasedText;
  /** For a reset: no record is kept. */
  everything?: boolean;
  /** The id of a memory that loses only a part. It stays, so its quote is checked like any other's. */
  stayingId?: string;
}

interface ErasedFromOthers {
  /** The history that is left, for the caller to write. */
  keptRecords: HistoryRecord[];
  restore(stillErased: ReadonlySet<ErasedText>): Promise<void>;
}

/** Takes the erased words out of other memories' quotes and histories. */
export async function eraseFromOthers(backend: Backend, erasing: Erasing): Promise<ErasedFromOthers> {
  const { records, histories, erased, everything, stayingId } = erasing;
  const unquoted: Memory[] = [];
  await inSlices(backend.table.all(), (other) => {
    if ((histories.has(other.id) && other.id !== stayingId) || !erased.isInQuoteOf(other)) return;
    unquoted.push(other);
    return backend.replace(other, { ...storedOf(other), quote: undefined });
  });

  const own = new Set([...histories.values()].flat());
  const [keptRecords, dropped]: [HistoryRecord[], HistoryRecord[]] = [[], []];
  await inSlices(records, (record) => {
    if (own.has(record)) return;
    const kept = everything ? undefined : withoutErased(record, erased, backend);
    if (kept) keptRecords.push(kept);
    else dropped.push(record);
  });
  return { keptRecords, restore: restorer(backend, unquoted, dropped) };
}

/** A function of its own, so that Undo does not hold on to the whole history. */
function restorer(
  backend: Backend,
  unquoted: Memory[],
  dropped: HistoryRecord[],
): ErasedFromOthers['restore'] {
  return async (stillErased) => {
    const others = [...stillErased];
    await inSlices(unquoted, (was) => {
      const now = backend.table.get(was.id);
      if (now?.content !== was.content || now.quote || others.some((text) => text.isInQuoteOf(was))) return;
      return backend.replace(now, { ...storedOf(now), quote: was.quote });
    });
    const returning = dropped.filter((record) =>
      others.every((text) => withoutErased(record, text, backend) === record),
    );
    await prependHistory(backend, returning);
  };
}

/** Another memory's record may hold the erased text. It stays only if that memory still says so itself. */
function withoutErased(
  record: HistoryRecord,
  erased: ErasedText,
  backend: Backend,
): HistoryRecord | undefined {
  const { id, before, after } = record;
  const holdsText = [before?.content, after].some((text) => text && erased.isIn(text));
  if (holdsText && !erased.isIn(backend.table.get(id)?.content ?? '')) return undefined;
  return before && erased.isInQuoteOf(before)
    ? { ...record, before: { ...before, quote: undefined } }
    : record;
}

/** Puts older records in front of the history, in the place of those with the keys `replaced`. */
export async function prependHistory(
  { history }: Backend,
  older: readonly HistoryRecord[],
  replaced: readonly string[] = [],
): Promise<void> {
  if (older.length === 0) return;
  const gone = new Set(replaced);
  await history.replace([...older, ...(await history.read()).filter(({ key }) => !gone.has(key))]);
}

/** A moved memory's history goes on where it left off, so the copy's own first record gives way. */
export function adoptHistories(backend: Backend, moved: readonly MovedHistory[]): Promise<void> {
  const withHistory = moved.filter(({ records }) => records.length > 0);
  return prependHistory(
    backend,
    withHistory.flatMap(({ formerId, records, copy }) => renamed(records, formerId, copy.memory.id)),
    withHistory.flatMap(({ copy }) => (copy.status === 'saved' ? copy.key : [])),
  );
}

/** Each memory's records, oldest first, with those under the ids that it had before. */
export async function historiesOf(
  records: readonly HistoryRecord[],
  ids: readonly string[],
): Promise<Map<string, HistoryRecord[]>> {
  const histories = new Map(ids.map((id): [string, HistoryRecord[]] => [id, []]));
  const byAnyId = new Map(histories);
  await inSlices(records.toReversed(), (record) => {
    const history = byAnyId.get(record.id);
    history?.unshift(record);
    if (history && record.before && !byAnyId.has(record.before.id)) byAnyId.set(record.before.id, history);
  });
  return histories;
}

/** A file that was deleted while Tacit was not running has left only the text that it was last given. */
export function lastVersion(records: readonly HistoryRecord[], scope: Memory['scope']): Memory | undefined {
  const last = records.at(-1);
  const content = last?.after ?? last?.before?.content;
  if (!last || content === undefined) return undefined;
  const { id, key, at, source, before } = last;
  const defaults = { type: 'project' as const, tags: [], importance: DEFAULT_IMPORTANCE, pinned: false };
  const stored = before ?? { ...defaults, ...labelsOf(content), source, createdAt: at, updatedAt: at };
  return { ...stored, content, id, scope, file: '', version: key };
}
