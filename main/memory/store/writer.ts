import { isDeepStrictEqual } from 'node:util';
import { TacitError } from '../../../shared/errors.ts';
import type { Memory, MemorySource } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { adoptHistories, historiesOf } from '../forget/erase/history.ts';
import { createStoreEraser, type ErasureContext } from '../forget/erase/whole-memories.ts';
import { guardAfterRewrite } from '../guards/succession.ts';
import { newId } from './backend.ts';
import { checked, checkedTags, DEFAULT_IMPORTANCE, refuseIfFull } from './checks.ts';
import type { NewMemory, Patch, Saved, Writer, Written } from './collection.ts';
import { type HistoryRecord, historyRecord, storedOf } from './history.ts';
import type { StoredMemory } from './memory-store.ts';
import { labelsOf, summaryOf, titleFor, titleOf } from './wording.ts';

interface Context extends ErasureContext {
  clock: Clock;
}

type Cause = Pick<HistoryRecord, 'action' | 'source'>;

/** The rules of saving, the same for files and for any other backend. */
export function createWriter(context: Context): Writer {
  const { backend, step } = context;
  return {
    add: (draft) => step(() => add(context, checked(draft))),
    update: (id, patch, source) => step(() => update(context, find(context, id), checked(patch), source)),
    receive: (memory, id) => step(() => receive(context, memory, id)),
    remove: (id, source) => step(() => remove(context, find(context, id), source)),
    restore: (key) => step(() => restore(context, key)),
    ...createStoreEraser(context),
    historiesOf: (ids) => step(async () => historiesOf(await backend.history.read(), ids)),
    adoptHistories: (moved) => step(() => adoptHistories(backend, moved)),
  };
}

async function add(context: Context, draft: NewMemory): Promise<Saved> {
  const known = context.backend.table.findIdentical(draft.content);
  if (known) return { status: 'merged', memory: await merge(context, known, draft) };
  const createdAt = draft.createdAt ?? context.clock().toISOString();
  const labelled = { ...labelsOf(draft.content), ...draft };
  const stored = {
    tags: [],
    importance: DEFAULT_IMPORTANCE,
    pinned: false,
    createdAt,
    updatedAt: createdAt,
    ...labelled,
    id: newId(context.backend, labelled.title, draft.id),
  };
  return { status: 'saved', ...(await create(context, stored, { action: 'saved', source: draft.source })) };
}

async function merge(context: Context, known: Memory, draft: NewMemory): Promise<Memory> {
  const tags = checkedTags([...known.tags, ...(draft.tags ?? [])]);
  const importance = Math.max(known.importance, draft.importance ?? 0);
  const pinned = known.pinned || draft.pinned === true;
  // A guard that is only proposed never takes the place of the user's own.
  const guard =
    (draft.guard?.proposed || draft.source === 'imported' ? known.guard : undefined) ??
    draft.guard ??
    known.guard;
  const isSame =
    tags.length === known.tags.length && importance === known.importance && pinned === known.pinned;
  if (isSame && isDeepStrictEqual(guard, known.guard)) return known;
  return (await update(context, known, { tags, importance, pinned, guard }, draft.source)).memory;
}

function update(context: Context, current: Memory, patch: Patch, source: MemorySource): Promise<Written> {
  const { content = current.content } = patch;
  // What described the old text must not outlive it.
  const reworded = content !== current.content && {
    title: titleFor(content, current.title === titleOf(current.content) ? undefined : current.title),
    summary: summaryOf(content),
    quote: undefined,
    chatId: undefined,
    source,
    updatedAt: context.clock().toISOString(),
  };
  const kept =
    current.guard && reworded && source !== 'user'
      ? guardAfterRewrite(current.guard, content)
      : current.guard;
  const guard = patch.guard === null ? undefined : (patch.guard ?? kept);
  return replace(
    context,
    current,
    { ...storedOf(current), ...reworded, ...patch, guard },
    { action: 'updated', source },
  );
}

async function receive(context: Context, ...[memory, id]: Parameters<Writer['receive']>): Promise<void> {
  const { backend } = context;
  const { source } = memory;
  if (id === undefined) {
    const stored = { ...memory, id: newId(backend, memory.title, memory.id) };
    await create(context, stored, { action: 'saved', source });
    return;
  }
  const current = find(context, id);
  const next = { ...memory, id, createdAt: current.createdAt };
  // With the text unchanged there is no entry in the history, which would keep a quote that a forget took out.
  const isInPlace = memory.content === current.content && backend.idAfter(current, next) === id;
  await (isInPlace
    ? backend.replace(current, next)
    : replace(context, current, next, { action: 'updated', source }));
}

async function remove(context: Context, current: Memory, source: MemorySource): Promise<Written> {
  const change = historyRecord(
    { action: 'removed', source, id: current.id, at: now(context) },
    current,
    undefined,
  );
  await recorded(context, change, () => context.backend.take([current]));
  return { memory: current, key: change.key };
}

async function restore(context: Context, key: string): Promise<Written> {
  const change = await context.backend.history.find(key);
  if (!change)
    throw new TacitError('not-found', 'That change is no longer in the history, so it cannot be undone.');
  if (!change.before) return remove(context, find(context, change.id), 'user');
  const cause = { action: 'restored', source: 'user' } as const;
  const stored = { ...change.before, id: change.id, updatedAt: now(context) };
  const current = context.backend.table.get(change.id) ?? context.backend.table.findIdentical(stored.content);
  if (current) return replace(context, current, { ...stored, id: current.id }, cause);
  const id = context.backend.isTaken(stored.id) ? newId(context.backend, stored.title, stored.id) : stored.id;
  return create(context, { ...stored, id }, cause);
}

async function create(context: Context, stored: StoredMemory, cause: Cause): Promise<Written> {
  refuseIfFull(context.backend.table.size);
  const change = historyRecord({ ...cause, id: stored.id, at: now(context) }, undefined, stored.content);
  return { memory: await recorded(context, change, () => context.backend.create(stored)), key: change.key };
}

async function replace(
  context: Context,
  current: Memory,
  next: StoredMemory,
  cause: Cause,
): Promise<Written> {
  const { backend } = context;
  const id = backend.idAfter(current, next) ?? newId(backend, titleOf(redactSecrets(next.content)));
  const change = historyRecord({ ...cause, id, at: now(context) }, current, next.content);
  return {
    memory: await recorded(context, change, () => backend.replace(current, { ...next, id })),
    key: change.key,
  };
}

/** The history comes first, and reaches the disk first if it is about to hold the only copy of a text. */
async function recorded<T>({ backend }: Context, change: HistoryRecord, act: () => Promise<T>): Promise<T> {
  const retract = await backend.history.append([change], { sync: change.before !== undefined });
  try {
    return await act();
  } catch (error) {
    retract();
    throw error;
  }
}

function find({ backend }: Context, id: string): Memory {
  const memory = backend.table.get(id);
  if (!memory) throw new TacitError('not-found', `There is no memory "${id}". It may have been forgotten.`);
  return memory;
}

function now({ clock }: Context): string {
  return clock().toISOString();
}
