// How much of a command "Always" may cover.
import type { ApprovalAnswer, ApprovalRequest } from '../../../shared/chat.ts';
import { TacitError } from '../../../shared/errors.ts';
import { programName } from '../../platform/command-syntax.ts';
import { readerOf } from './reading-programs.ts';

const namesIn = (text: string): Set<string> => new Set(text.split(/\s+/));

/** They run a command or a script that may stand anywhere in their arguments, or change what later commands mean. */
const WRAPPERS =
  namesIn(`env sudo doas su time timeout nice ionice nohup setsid stdbuf chroot flock xargs parallel
  watch strace script busybox cross-env xvfb-run ssh find awk gawk mawk sed eval command builtin source . alias trap
  hash enable set shopt printf read cd pushd popd coproc`);
/** What they do is decided by their next word: `node`, `npx`, `git`, and the `run` of `npm run`. */
const LAUNCHERS =
  namesIn(`sh bash zsh dash ksh csh tcsh fish pwsh powershell cmd node nodejs deno bun tsx ts-node
  python pypy py ruby perl php lua luajit java rscript julia tclsh osascript npx bunx pnpx uvx pipx npm pnpm yarn
  corepack uv poetry pipenv pdm conda bundle cargo go dotnet git gh docker podman kubectl run exec dlx x compose`);
/** One more argument is one more thing destroyed or sent away. */
const DESTRUCTIVE = namesIn('rm rmdir mv cp ln dd tee chmod chown kill pkill killall curl wget scp rsync');
/** A prefix is shown and stored as words with spaces between, so it has none that needs quotes. */
const SIMPLE_WORD = /^[\p{L}\p{N}_./:=@%+,-]+$/u;
const SUBCOMMAND = /^[a-z][\w:-]*$/;

/** Every prefix that could cover the command, shortest first. */
export function prefixesOf(words: readonly string[]): string[] {
  const quoted = words.findIndex((word) => !SIMPLE_WORD.test(word));
  return words
    .slice(0, quoted < 0 ? undefined : quoted)
    .map((_, at) => words.slice(0, at + 1))
    .filter(namesWhatRuns)
    .map((start) => start.join(' '));
}

/** `npm test` of `npm test -- -u`. Undefined where only the exact command should be offered. */
export function suggestPrefix(words: readonly string[]): string | undefined {
  // A reading program gets here only with an argument that makes it more than that.
  if (readerOf(words) || DESTRUCTIVE.has(programName(words[0]))) return undefined;
  const [shortest, next] = prefixesOf(words);
  return shortest === words[0] && SUBCOMMAND.test(words[1] ?? '') ? next : shortest;
}

/** The prefixes that an "Always" stores. Throws, in words for the user, if an edited one will not do. */
export function chosenPrefixes({ prefixes = [] }: ApprovalRequest, answer: ApprovalAnswer): string[] {
  if (answer.choice !== 'always') return [];
  return prefixes.map(({ words, prefix }, at) => {
    const chosen = (answer.prefixes?.[at] ?? prefix).trim().replace(/\s+/g, ' ');
    if (prefixesOf(words).includes(chosen)) return chosen;
    const fault =
      chosen && `${words.join(' ')} `.startsWith(`${chosen} `) && !namesWhatRuns(chosen.split(' '))
        ? 'would let anything run'
        : 'is not how this command starts';
    throw new TacitError('invalid-argument', `“${chosen}” ${fault}. Use “${prefix}”, or allow it once.`);
  });
}

function namesWhatRuns([first, ...rest]: readonly string[]): boolean {
  if (first === undefined || /^[-+]/.test(first)) return false;
  // `python3.12` is `python`.
  const name = programName(first).replace(/(?<=[a-z])[\d.]+$/, '');
  if (WRAPPERS.has(name)) return false;
  if (!LAUNCHERS.has(name) || (name === 'node' && rest[0] === '--test')) return true;
  return namesWhatRuns(rest[0] === '-m' ? rest.slice(1) : rest);
}
