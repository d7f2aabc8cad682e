// Finds the memories that name a file, a command or an error. A shared word is not enough: it has to be the name.
import type { Memory } from '../../../shared/memory.ts';
import { programIndex, programName, segmentsOf } from '../../platform/command-syntax.ts';
import { inSlices } from '../../platform/pacing.ts';
import { contentWords } from '../text/words.ts';
import { byRecency } from './memory-text.ts';
import type { Touch } from './types.ts';

const MAX_PER_CALL = 3;
const MAX_SEGMENTS = 8;
const MAX_ARGUMENTS = 8;
const MAX_PATH_LENGTH = 300;
/** A broad name that more memories hold than this says nothing about any of them. */
const MAX_HOLDERS = 3;
const PHRASE_WORDS = 4;

/** Programs that every task runs, or whose names are everyday words. They count only with what follows them. */
const COMMON_PROGRAMS = new Set(
  `git npm npx pnpm yarn bun node python python3 go cargo make just bash sh cd ls cat echo find grep rg sed head tail
  test sort touch which file open date diff set export source sleep kill wait read true false for do done if then
  while install patch tree less more watch clear exit type copy move start build run task`.split(/\s+/),
);
/** "npm run" and "docker compose" do not say yet what is run. */
const RUNNERS = new Set(['run', 'exec', 'compose', '-m']);
/** `EADDRINUSE`, `ERR_REQUIRE_ESM`, `TS2307`, `ModuleNotFoundError`. `TypeError` says too little. */
const ERROR_CODE =
  /\b(?:E(?!RRORS?\b|XPECTED\b|XCEPTION\b)[A-Z]{4,}|ERR_\w+|[A-Z]{1,4}-?\d{3,5}|(?:[A-Z][a-z]+){2,6}(?:Error|Exception))\b/g;
const ERROR_LINE =
  /error|fail|fatal|cannot|can't|could not|unable|denied|refused|not found|no such|missing|timed out|错误|失败/i;

interface Name {
  pattern: RegExp;
  /** A folder, a file's name without its folder, or a program without its arguments. */
  isBroad: boolean;
}

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** As a whole: "api.ts" is not in "old-api.ts", "web/api.ts" or "api.tsx". */
function nameOf(sources: string[], isBroad: boolean, flags = 'i'): Name[] {
  const source = `(?<![\\w./-])(?:\\./)?(?:${sources.join('|')})(?![\\w/-]|\\.\\w)`;
  return sources.length > 0 ? [{ pattern: new RegExp(source, flags), isBroad }] : [];
}

function namesOfPath(path: string): Name[] {
  if (path.length > MAX_PATH_LENGTH) return [];
  const parts = path
    .split(/[\\/]/)
    .filter((part) => part && part !== '.')
    .map(literal);
  const endings = parts.map((_, start) => parts.slice(start).join('/'));
  // A file called "config" or "deploy" is named only with its folder.
  const bare = endings.splice(-1).filter((name) => /\.|^[A-Z]\w+file$/.test(name));
  const folders = parts.slice(1).map((_, end) => parts.slice(0, end + 1).join('/'));
  return [
    ...nameOf(parts.length > 1 ? endings : bare, false),
    ...nameOf(bare, true),
    ...folders.reverse().flatMap((folder) => nameOf([`${folder}/${folder.includes('/') ? '?' : ''}`], true)),
  ];
}

function namesOfCommand(line: string): Name[] {
  return segmentsOf(line)
    .slice(0, MAX_SEGMENTS)
    .flatMap(({ words }) => {
      const all = words.slice(programIndex(words)).slice(0, MAX_ARGUMENTS);
      const [program, first = '', second] = [programName(all[0]), ...all.slice(1)];
      if (!program) return [];
      const action = RUNNERS.has(first) ? [first, second] : [first];
      const phrase = [program, ...action].map((word = '') => literal(word)).join('\\s+');
      const paths = all.map((word) => word.replace(/^["']|["']$/g, ''));
      return [
        ...(action.at(-1) ? nameOf([`${phrase}(?!:\\w)`], false) : []),
        ...paths.filter((word) => /^[\w./-]*[./]\w+$/.test(word)).flatMap(namesOfPath),
        ...(COMMON_PROGRAMS.has(program) ? [] : nameOf([literal(program)], true)),
      ];
    });
}

/** An error is named by its code, or by a few of its words in a row. */
function namesOfError(output: string): Name[] {
  const phrases = output
    .split('\n')
    .filter((line) => ERROR_LINE.test(line))
    .flatMap((line) => {
      const words = line.match(/[\p{L}\p{N}]+/gu) ?? [];
      return words.slice(PHRASE_WORDS - 1).map((_, start) => words.slice(start, start + PHRASE_WORDS));
    })
    .filter((words) => contentWords(words.join(' ')).length > 1)
    .map((words) => words.join('\\W{1,4}'));
  return [
    ...nameOf([...new Set(output.match(ERROR_CODE))], false, ''),
    ...nameOf([...new Set(phrases)], false),
  ];
}

/** Those that give an exact name come first, and among them the newest. */
export async function memoriesNaming(
  { path = '', command = '', error = '' }: Touch,
  memories: readonly Memory[],
  isNew: (memory: Memory) => boolean,
): Promise<Memory[]> {
  const names = [...namesOfError(error), ...namesOfPath(path), ...namesOfCommand(command)]
    .sort((a, b) => Number(a.isBroad) - Number(b.isBroad))
    .map((name) => ({ ...name, holders: [] as Memory[] }));
  await inSlices(names.length > 0 ? memories : [], (memory) => {
    for (const { pattern, holders } of names) if (pattern.test(memory.content)) holders.push(memory);
  });
  const found = names
    .filter(({ isBroad, holders }) => !isBroad || holders.length <= MAX_HOLDERS)
    .flatMap(({ holders }) => holders.sort(byRecency));
  return [...new Set(found)].filter(isNew).slice(0, MAX_PER_CALL);
}
