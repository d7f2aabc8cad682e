// Where sync keeps its files: always beside a memory directory and never in it, so that it notices when one is gone.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '../../platform/git.ts';
import { personalDir, projectsSharing } from '../project/location.ts';
import type { Collection } from '../store/collection.ts';

/** The clones, the chosen remote and the list of forgets. */
export const machineDir = (root: string): string => join(root, 'sync');

export const remoteFile = (root: string): string => join(machineDir(root), 'remote');

export const linkFile = (memoryDir: string): string => join(memoryDir, '..', 'sync', 'link.json');

export const ledgerFile = (memoryDir: string, kind: 'facts' | 'rules' = 'facts'): string =>
  join(memoryDir, '..', 'sync', `${kind}.ledger`);

export const rootOf = ({ dir, scope }: Pick<Collection, 'dir' | 'scope'>): string =>
  join(dir, scope === 'personal' ? '../..' : '../../..');

/** Those that follow this store. Through links, several projects can have one memory directory. */
export function ledgersOf(collection: Collection): string[] {
  const dirs = new Set([collection.dir, ...projectsSharing(personalDir(rootOf(collection)))]);
  return [...dirs]
    .filter((dir) => existsSync(ledgerFile(dir)) && realPath(dir) === realPath(collection.dir))
    .map((dir) => ledgerFile(dir));
}
