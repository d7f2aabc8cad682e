import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import type { Clock } from '../../platform/clock.ts';
import { syncPath } from '../../platform/files.ts';
import { withLock } from '../../platform/lock.ts';
import { inSlices } from '../../platform/pacing.ts';
import { isReserved } from '../store/backend.ts';
import { openFileCollection } from '../store/file-collection.ts';
import { CACHE_DIR, INDEX_FILE, STATE_DIR } from '../store/files/disk.ts';
import { FileStore } from '../store/files/file-store.ts';
import { HISTORY_FILE } from '../store/files/history-file.ts';
import { entryLine, setBlocks } from '../store/files/index-edits.ts';
import type { IndexFile } from '../store/files/index-file.ts';
import { FORMAT_FILE } from '../store/files/state-dir.ts';
import { renamed } from '../store/history.ts';
import { freeName } from '../store/names.ts';
import { moveTree } from './move-tree.ts';

/** Files are moved, not saved afresh, so that those which Tacit would refuse or cannot read arrive too. */
export async function mergeMemories(fromDir: string, toDir: string, clock: Clock): Promise<void> {
  const source = new FileStore({ dir: fromDir, scope: 'project', clock });
  const target = new FileStore({ dir: toDir, scope: 'project', clock });
  await source.state.prepare();
  await target.state.prepare();
  await withLock(source.state.lockPath, async () => {
    await source.refresh();
    await mergeIdentical(source, toDir, clock);
    await withLock(target.state.lockPath, async () => {
      await target.refresh();
      await target.catchUp();
      const problem = [source, target].map(({ directory }) => directory.index).find((index) => index.problem);
      if (problem) throw new TacitError('storage', `Could not merge ${problem.path}. ${problem.problem}`);
      await moveFacts(source, target);
    });
    for (const name of [HISTORY_FILE, FORMAT_FILE, CACHE_DIR]) {
      rmSync(join(fromDir, STATE_DIR, name), { recursive: true, force: true });
    }
    rmSync(join(fromDir, INDEX_FILE), { force: true });
  });
}

/** A text that both have keeps the higher importance and all tags. */
async function mergeIdentical(source: FileStore, dir: string, clock: Clock): Promise<void> {
  const collection = openFileCollection({ dir, scope: 'project', clock, watch: false });
  await collection.write(async (writer) => {
    for (const { content, tags, importance, pinned } of source.directory.table.all()) {
      const known = collection.findIdentical(content);
      if (!known) continue;
      const more = tags.filter((tag) => !known.tags.includes(tag));
      if (more.length === 0 && importance <= known.importance && (known.pinned || !pinned)) continue;
      const merged = { tags: [...known.tags, ...more], importance: Math.max(importance, known.importance) };
      await writer.update(known.id, { ...merged, pinned: pinned || known.pinned }, 'imported');
    }
  });
  await collection.close();
}

async function moveFacts(source: FileStore, target: FileStore): Promise<void> {
  const { table, facts, index } = source.directory;
  const { backend } = target;
  const lines = [...index.lines];
  const newIds = new Map<string, string>();
  const moves: [from: string, to: string | undefined][] = [];
  const isTaken = (id: string): boolean => isReserved(backend, id);
  const chosen = new Set<string>();
  const rename = (old: string): string => {
    const id = freeName(old, old, (name) => isTaken(name) || table.hasName(name) || chosen.has(name));
    newIds.set(old, id);
    chosen.add(id);
    return id;
  };
  await inSlices(table.all(), (memory) => {
    const known = backend.table.findIdentical(memory.content);
    const fact = facts.files.get(memory.id)?.fact;
    if (known) {
      newIds.set(memory.id, known.id);
      setBlocks(index, lines, memory.id, '');
    }
    if (!fact) return;
    const id = known ? undefined : isTaken(memory.id) ? rename(memory.id) : memory.id;
    if (id && id !== memory.id) setBlocks(index, lines, memory.id, entryLine({ ...memory, id }, fact));
    moves.push([memory.file, id && target.directory.facts.pathOfFact(id)]);
  });

  const recorded = await backend.history.read();
  const recordedKeys = new Set(recorded.map(({ key }) => key));
  const changes = (await source.changes()).filter(({ key }) => !recordedKeys.has(key));
  for (const { id } of changes) if (!table.get(id) && !newIds.has(id) && isTaken(id)) rename(id);
  const history = changes.flatMap((change) =>
    renamed([change], change.id, newIds.get(change.id) ?? change.id),
  );
  await backend.history.replace(
    [...history, ...recorded].sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at))),
  );

  // The lines go first, so that a fact never arrives without the wording that the user gave its line.
  const into = target.directory.index;
  for (const id of index.entries.keys()) {
    if (!facts.files.has(id) && into.entries.has(id)) setBlocks(index, lines, id, '');
  }
  await into.rewrite([...into.lines, ...linesToAdd(index, lines, into)]);
  await inSlices(moves, ([from, to]) => (to ? moveTree(from, to) : rmSync(from)));
  await syncPath(dirname(into.path));
}

/** When `into` has all the headings and comments already, as after an interrupted merge, only new entries go. */
function linesToAdd(index: IndexFile, lines: string[], into: IndexFile): string[] {
  const present = new Set(['', ...into.lines.map((line) => line.trim())]);
  const withoutEntries = [...lines];
  for (const id of index.entries.keys()) setBlocks(index, withoutEntries, id, '');
  const isRepeat = withoutEntries.every((line) => present.has(line.trim()));
  return lines
    .filter((line) => (isRepeat ? !present.has(line.trim()) : line !== ''))
    .map((line) => line.replace(/[\r\n]*$/, into.lineEnding));
}
