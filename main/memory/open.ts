// The one way into memory, for the chat, the window, the command and the library.
// What only some callers need is imported on first use, so that a short command starts quickly.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { MEMORY_SCOPES, type MemoryScope } from '../../shared/memory.ts';
import { type Clock, systemClock } from '../platform/clock.ts';
import { ensureDir } from '../platform/files.ts';
import type { ChatIndex, ChatSource } from './chats/types.ts';
import { listOf } from './library/copy.ts';
import { locateProject, memoriesRoot, personalDir } from './project/location.ts';
import { readRecord, recordProject } from './project/project-record.ts';
import type { Collection } from './store/collection.ts';
import { openFileCollection } from './store/file-collection.ts';
import { refreshAll } from './store/scopes.ts';
import { remoteFile } from './sync/places.ts';
import type { Sync } from './sync/types.ts';
import type { ProjectMemory, Relinked, RelinkOffer } from './types.ts';

// What needs no open project: the process's storage root and embedder, and pure functions on text.
export { withoutTurnSecrets } from './extraction/turn-secrets.ts';
export { openEmbedder } from './recall/semantic/embedder.ts';
export { withoutSecrets } from './recall/without-secrets.ts';
export { HEARD_FOLDER } from './store/collection.ts';
export { typedText } from './text/typed-text.ts';
export { contentWords, holdsPhrase } from './text/words.ts';
export { memoriesRoot };

interface OpenProjectOptions {
  /** The directory that holds every project's memory. By default, the one that the environment names. */
  root?: string;
  clock?: Clock;
  /** Follow changes on disk as they happen. For a process that lives on. */
  watch?: boolean;
}

const defaultRoot = (): string => memoriesRoot(process.env, homedir());

/** Beside the projects and in none of them, so that it is never synced or exported. */
export const forgetSecretFile = (root = defaultRoot()): string => join(root, '.forget-secret');

/** Where a folder's memory is, or would be. Changes nothing on disk. */
export async function memoryDirOf(folder: string): Promise<string> {
  return (await locateProject(folder, defaultRoot())).memoryDir;
}

/** Opens a folder's memory, with the personal memories beside it. Reads no fact until it is asked. */
export async function openProject(path: string, options: OpenProjectOptions = {}): Promise<ProjectMemory> {
  const { root = defaultRoot(), clock = systemClock, watch = false } = options;
  const folder = resolve(path);
  const location = await locateProject(folder, root);
  // Even a reader must not be handed the memories of another repository that once sat at this path.
  if (await readRecord(location.dir)) await recordProject(location);
  const collections: Record<MemoryScope, Collection> = {
    project: openFileCollection({ dir: location.memoryDir, scope: 'project', clock, watch }),
    personal: openPersonal({ root, clock, watch }),
  };
  const both = MEMORY_SCOPES.map((scope) => collections[scope]);
  const inFolder = { folder, collections, clock };

  const project: ProjectMemory = {
    collections,
    learningDir: location.learningDir,
    forgetSecretFile: forgetSecretFile(root),
    exists: () => existsSync(location.dir),
    record: () => recordProject(location),
    async create() {
      await recordProject(location);
      await ensureDir(location.memoryDir);
    },
    async list() {
      await refreshAll(collections);
      const memories = listOf(both.flatMap((collection) => collection.all()));
      return { memories, problems: both.flatMap((collection) => collection.problems()) };
    },
    async search(query, wanted) {
      const { searchOnce } = await import('./library/search.ts');
      return searchOnce(inFolder, query, wanted);
    },
    async preview(message, window) {
      const { previewContext } = await import('./library/context.ts');
      return previewContext(inFolder, message, window);
    },
    async forSession(window) {
      const { openSessionMemory } = await import('./recall/session-memory.ts');
      return openSessionMemory(inFolder, window);
    },
    async examine({ fix }) {
      const { examine } = await import('./store/doctor.ts');
      await refreshAll(collections);
      const reports = [
        await examine(collections.project, { fix }),
        await examine(collections.personal, { fix }),
      ];
      const links = await (await import('./sync/link.ts')).linkProblems(both.map(({ dir }) => dir));
      return [
        ...reports.flatMap(({ problems }) => problems),
        ...links.map((link) => ({ ...link, fixed: false })),
      ];
    },
    async startEngine(parts) {
      const { createEngine } = await import('./engine.ts');
      return createEngine({ ...inFolder, forgetSecretFile: project.forgetSecretFile, ...parts });
    },
    async startLibrary(source) {
      const { createHandle } = await import('./library/handle.ts');
      return createHandle({ folder, stores: project, source });
    },
    workLog: async () => (await import('./work-log/work-log.ts')).openWorkLog(location.memoryDir),
    guards: async () => (await import('./guards/guards.ts')).createGuards(inFolder),
    async transfer(rules) {
      const { exportTo, findImports, importFrom } = await import('./transfer/index.ts');
      const target = { collections, workLog: await project.workLog(), rules };
      return {
        findImports: (env, home) => findImports(folder, env, home),
        importFrom: (source, wanted) => importFrom(source, target, wanted),
        exportTo: (file, wanted) => exportTo(file, target, wanted),
      };
    },
    close: async () => void (await Promise.all(both.map((collection) => collection.close()))),
  };
  return project;
}

export function openPersonal({
  root = defaultRoot(),
  clock = systemClock,
  watch = false,
}: OpenProjectOptions): Collection {
  return openFileCollection({ dir: personalDir(root), scope: 'personal', clock, watch });
}

/** Search over one project's stored chats. It reads no memory, so it also works with memory off. */
export async function openChatIndex(source: ChatSource): Promise<ChatIndex> {
  return new (await import('./chats/chat-index.ts')).ChatIndex(source);
}

/** Whether a remote has been chosen, told without loading sync. */
export const isSyncSetUp = (root = defaultRoot()): boolean => existsSync(remoteFile(root));

/** `signal` stops whatever it is doing. */
export async function openSync(
  { root = defaultRoot(), clock = systemClock }: OpenProjectOptions = {},
  signal?: AbortSignal,
): Promise<Sync> {
  return (await import('./sync/sync.ts')).createSync(root, clock, signal);
}

/** The memory that this project left under paths where it no longer is. */
export async function findRelinks(folder: string, root = defaultRoot()): Promise<RelinkOffer[]> {
  return (await import('./project/relink.ts')).findRelinks(folder, root);
}

/** Moves the old folder's memory and learning to this one. Close this folder's memory first. */
export async function relink(
  oldFolder: string,
  folder: string,
  { root = defaultRoot(), clock = systemClock }: OpenProjectOptions = {},
): Promise<Relinked> {
  return (await import('./project/relink.ts')).relink({ oldFolder, folder, root, clock });
}
