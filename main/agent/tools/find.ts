// list_files and search_files.
import { basename, dirname, posix, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { estimateTokens } from '../../../shared/tokens.ts';
import { linesThatFit } from '../clip.ts';
import { contains } from '../paths.ts';
import { listFiles, ripgrep } from '../ripgrep.ts';
import { statIfPresent } from '../text-file.ts';
import { placeToRead, storeDirs } from './access.ts';
import { missingPath } from './missing-path.ts';
import { defineTool, type ToolContext } from './tool.ts';

const MAX_COLUMNS = 240;
const MAX_CONTEXT_LINES = 50;
const FOOTER_TOKENS = 40;

const where = { path: z.string().optional(), glob: z.string().optional() };

export const listFilesTool = defineTool({
  name: 'list_files',
  description: 'List the files below a folder, without ignored ones. glob is like "*.ts".',
  schema: z.object(where),
  subject: ({ path, glob }) => path || glob || '.',
  async run({ path, glob }, context) {
    const { cwd, file, args, keep, show } = await scopeOf(path, glob, context);
    if (file) return { output: show(file) };
    const files = await listFiles(cwd, { args, keep, signal: context.signal });
    return { output: overview(files, show, context.cap) || 'No files.' };
  },
});

export const searchFilesTool = defineTool({
  name: 'search_files',
  description:
    'Search file contents for a regular expression, without ignored files. context is lines around a match.',
  schema: z.object({
    pattern: z.string().min(1),
    ...where,
    context: z.coerce.number().int().min(0).optional(),
  }),
  subject: ({ pattern }) => pattern,
  async run({ pattern, path, glob, context: around = 0 }, context) {
    const { cwd, file, args, keep, show } = await scopeOf(path, glob, context);
    context.show({ subject: pattern });
    const format = ['--null', '--with-filename', '--line-number', '--no-heading', '--sort=path', '--crlf'];
    const long = [`--max-columns=${MAX_COLUMNS}`, '--max-columns-preview'];
    const search = [
      ...args,
      ...format,
      ...long,
      `--context=${Math.min(around, MAX_CONTEXT_LINES)}`,
      '--smart-case',
      '--regexp',
      pattern,
      '--',
      `./${file ?? ''}`,
    ];

    const matches: string[] = [];
    let left = context.cap - FOOTER_TOKENS;
    let previous: { found: string; number: number } | undefined;
    for await (const line of ripgrep(search, cwd, context.signal)) {
      // As in grep, `:` follows the number of a line that matches and `-` that of a line around it.
      const [, found, number, mark, text] = /^\.\/(.*?)\0(\d+)([:-])(.*)$/s.exec(line) ?? [];
      if (!found || !keep(found)) continue;
      const isApart = previous && (previous.found !== found || previous.number + 1 !== Number(number));
      previous = { found, number: Number(number) };
      const entry = `${around > 0 && isApart ? '--\n' : ''}${show(found)}${mark}${number}${mark}${text}`;
      left -= estimateTokens(`${entry}\n`);
      if (left < 0) {
        matches.push('[There are more matches. Narrow the pattern, or give a path or a glob.]');
        break;
      }
      matches.push(entry);
    }
    return { output: matches.join('\n') || 'No matches.' };
  },
});

interface Scope {
  cwd: string;
  /** Set when the path names one file in `cwd`. */
  file?: string;
  args: string[];
  /** These two take a path relative to `cwd`. */
  keep(path: string): boolean;
  show(path: string): string;
}

async function scopeOf(
  path: string | undefined,
  glob: string | undefined,
  context: ToolContext,
): Promise<Scope> {
  const { real, shown } = await placeToRead(path || '.', context);
  const stats = await statIfPresent(real);
  if (!stats) throw await missingPath({ real, shown });
  if (stats.isFile()) {
    return { cwd: dirname(real), file: basename(real), args: [], keep: () => true, show: () => shown };
  }
  if (!stats.isDirectory())
    throw new TacitError('invalid-argument', `${shown} is neither a file nor a folder.`);

  // A walk from above never enters the store. Only a path inside it does, and that has its own check.
  const hidden = (await storeDirs(context)).filter((dir) => dir !== real && contains(real, dir));
  const show = (found: string): string => posix.join(shown, found);
  // Matched here, because a glob given to ripgrep overrides the ignore files.
  const matches = glob ? picomatch(glob, { dot: true, basename: !glob.includes('/') }) : () => true;
  return {
    cwd: real,
    args: hidden.map((dir) => `--glob=!/${escapeGlob(relative(real, dir))}`),
    keep: (found) => matches(found) || (!glob?.startsWith('!') && matches(show(found))),
    show,
  };
}

function escapeGlob(path: string): string {
  return path
    .split(sep)
    .map((name) => name.replace(/[^\p{L}\p{N}._-]/gu, '\\$&'))
    .join('/');
}

/** When not all fit, counts by folder say more than the first few names in the alphabet. */
function overview(files: string[], show: Scope['show'], cap: number): string {
  let lines = files.map(show);
  const fitting = (): string[] => linesThatFit(lines, cap - FOOTER_TOKENS);
  for (let depth = 3; depth > 0 && fitting().length < lines.length; depth--) {
    lines = foldFolders(files, depth).map(show);
  }
  const left = lines.length - fitting().length;
  return fitting().join('\n') + (left > 0 ? `\n[${left} more. Give a path or a glob.]` : '');
}

/** Paths deeper than `depth` become their folder at that depth, with a count. */
function foldFolders(files: string[], depth: number): string[] {
  const counts = new Map<string, number>();
  for (const file of files) {
    const segments = file.split('/');
    const entry = segments.length > depth ? `${segments.slice(0, depth).join('/')}/` : file;
    counts.set(entry, (counts.get(entry) ?? 0) + 1);
  }
  return [...counts].map(([entry, count]) => (entry.endsWith('/') ? `${entry} (files: ${count})` : entry));
}
