import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../platform/attempt.ts';
import { isRecord } from '../../../platform/json.ts';

/** What a project's folder is known not to have. What it cannot tell counts as there. */
interface Checkout {
  lacksPath(path: string): boolean;
  lacksScript(name: string): boolean;
}

interface Listing {
  at: number;
  /** For each name of a file or folder, the folders that hold one. */
  foldersByName: Map<string, string[]>;
  complete: boolean;
}

/** This runs before a request leaves, so a large repository is only listed from the top down. */
const MAX_FOLDERS = 150;
const LISTING_LIFE_MS = 10_000;
const USUAL_FOLDER =
  /^(?:\..+|src|lib|bin|cmd|pkg|api|db|infra|internal|server|client|public|(?:app|script|test|doc|tool|config|package|migration)s?)$/;
const SKIPPED = /^(?:node_modules|dist|build|target|vendor|coverage|__pycache__|\.(?!github$).*)$/;

export function openCheckout(folder: string): Checkout {
  let listing: Listing | undefined;
  const manifests = new Map<string, { stamp: string; scripts: string[] | undefined }>();

  function listed(): Listing {
    if (!listing || performance.now() - listing.at > LISTING_LIFE_MS) listing = listingOf(folder);
    return listing;
  }

  /** Undefined if the manifest cannot be read. */
  function scriptsIn(dir: string): string[] | undefined {
    const file = join(dir, 'package.json');
    return attempt(() => {
      const stats = statSync(file);
      const stamp = `${stats.size} ${stats.ctimeMs}`;
      if (manifests.get(file)?.stamp !== stamp) {
        const text = stats.isFile() ? readFileSync(file, 'utf8').replace(/^\ufeff/, '') : '';
        manifests.set(file, { stamp, scripts: scriptNames(JSON.parse(text)) });
      }
      return manifests.get(file)?.scripts;
    });
  }

  return {
    lacksPath(path) {
      if (existsSync(join(folder, path)) || !existsSync(folder)) return false;
      // In a workspace, people name paths from the package that they work in.
      const [first = '', ...rest] = path.split('/').filter(Boolean);
      const { foldersByName, complete } = listed();
      if (foldersByName.get(first)?.some((dir) => existsSync(join(dir, path)))) return false;
      if (rest.length === 0) return complete && !existsSync(join(folder, 'node_modules', first));
      // "lodash/fp.js" and "sys/socket.h" begin with a library, and not with a folder of this project.
      return foldersByName.has(first) || USUAL_FOLDER.test(first);
    },

    lacksScript(name) {
      if (scriptsIn(folder)?.includes(name) || existsSync(join(folder, 'node_modules', '.bin', name)))
        return false;
      const packages = new Set(listed().foldersByName.get('package.json'));
      if (existsSync(join(folder, 'package.json'))) packages.add(folder);
      return packages.size > 0 && [...packages].every((dir) => scriptsIn(dir)?.includes(name) === false);
    },
  };
}

/** Checked by hand, because a hook comes here before every prompt and loading zod is slow. */
function scriptNames(manifest: unknown): string[] | undefined {
  if (!isRecord(manifest)) return undefined;
  const { scripts = {} } = manifest;
  return isRecord(scripts) ? Object.keys(scripts) : undefined;
}

function listingOf(root: string): Listing {
  const foldersByName = new Map<string, string[]>();
  const folders = [root];
  for (const [visited, dir] of folders.entries()) {
    if (visited === MAX_FOLDERS) break;
    for (const entry of attempt(() => readdirSync(dir, { withFileTypes: true })) ?? []) {
      foldersByName.get(entry.name)?.push(dir) ?? foldersByName.set(entry.name, [dir]);
      if (entry.isDirectory() && !SKIPPED.test(entry.name)) folders.push(join(dir, entry.name));
    }
  }
  return { at: performance.now(), foldersByName, complete: folders.length <= MAX_FOLDERS };
}
