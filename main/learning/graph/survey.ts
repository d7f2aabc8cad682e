import { execFile } from 'node:child_process';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import { distPath, unpacked } from '../../platform/dist-path.ts';
import { SOURCE_EXTENSIONS } from '../source/language.ts';
import { runWorker } from './run-worker.ts';
import type { Survey } from './types.ts';

const LISTING_TIMEOUT_MS = 20_000;
const MAX_LISTING_BYTES = 16 * 1024 * 1024;

const SKIPPED =
  `node_modules bower_components jspm_packages vendor vendored _vendor third_party third-party thirdparty
  3rdparty site-packages venv __pycache__ dist target coverage generated __generated__`.split(/\s+/);

/** Undefined when it was stopped, or the folder has no source files. */
export async function survey(options: {
  folder: string;
  cacheFile: string;
  signal: AbortSignal;
}): Promise<Survey | undefined> {
  const { folder, cacheFile, signal } = options;
  try {
    const listing = await listSources(folder, signal);
    if (signal.aborted || listing === '') return undefined;
    return await runWorker<Survey>(
      unpacked(distPath('workers', 'graph.js')),
      { kind: 'survey', folder, cacheFile, listing },
      signal,
    );
  } catch (cause) {
    const message = `Could not survey the code in ${folder}: ${messageOf(cause)}. The rest of learning goes on.`;
    throw new TacitError('internal', message, { cause });
  }
}

/** ripgrep reads ignore files as git does, also outside a repository, and skips hidden folders and links. */
async function listSources(folder: string, signal: AbortSignal): Promise<string> {
  const { rgPath } = await import('@vscode/ripgrep');
  const args = [
    ...['--files', '--null', '--no-config', '--no-require-git', '--no-messages', '--path-separator=/'],
    // A type, because a glob that includes files would override the ignore files.
    ...[
      `--type-add=source:{go.mod,${SOURCE_EXTENSIONS.map((extension) => `*${extension}`).join(',')}}`,
      '--type=source',
    ],
    ...[`--glob=!{${SKIPPED.join(',')}}/`, '--glob=!/{build,out}/', '--glob=!.*'],
  ];
  const limits = { timeout: LISTING_TIMEOUT_MS, maxBuffer: MAX_LISTING_BYTES };
  return new Promise((resolve) => {
    // What was listed before an unreadable folder or a limit is still worth surveying.
    execFile(unpacked(rgPath), args, { cwd: folder, signal, windowsHide: true, ...limits }, (_, listing) =>
      resolve(listing),
    );
  });
}
