// Which programs a command line starts, and with which words.
import { parseBashLine, type SimpleCommand } from '../../platform/bash-line.ts';
import { programName, segmentsOf } from '../../platform/command-syntax.ts';

/** A program that runs the command which follows its own options. */
interface Wrapper {
  /** Its options that take the next word as their value. */
  valued?: string;
  /** How many words stand between its options and the command, as the seconds of `timeout` do. */
  operands?: number;
  /** It is a wrapper only with one of these subcommands. */
  through?: string;
  /** The subcommand can be left out, as in `pnpm prisma generate`. */
  isThroughOptional?: true;
}

const plain = (names: string, wrapper: Wrapper = {}): [string, Wrapper][] =>
  names.split(' ').map((name) => [name, wrapper]);

const WRAPPERS = new Map<string, Wrapper>([
  ...plain('command builtin nohup setsid busybox cross-env corepack caffeinate unbuffer coproc winpty'),
  ...plain('arch wsl proxychains proxychains4'),
  ...plain('sudo doas', {
    valued: '-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir',
  }),
  ['env', { valued: '-u -C -P --unset --chdir' }],
  ['exec', { valued: '-a' }],
  ['time', { valued: '-f -o --format --output' }],
  ...plain('timeout gtimeout', { valued: '-k -s --kill-after --signal', operands: 1 }),
  ...plain('nice ionice watch', { valued: '-n -c --adjustment --class --interval' }),
  ['stdbuf', { valued: '-i -o -e' }],
  ['strace', { valued: '-o -e -s' }],
  ['flock', { valued: '-w -E --timeout', operands: 1 }],
  ['taskset', { operands: 1 }],
  ['xvfb-run', { valued: '-n -s -e -f' }],
  ...plain('xargs parallel', {
    valued: '-a -d -E -I -J -j -L -n -P -s --arg-file --delimiter --jobs --max-args --max-procs --max-chars',
  }),
  ...plain('npx bunx pnpx uvx', { valued: '-p -w --package --workspace --python --from --with' }),
  ...plain('npm bundle pyenv rbenv asdf fnm', { through: 'exec x', valued: '-w --package --prefix --using' }),
  ...plain('pnpm yarn bun', {
    through: 'exec dlx x run',
    isThroughOptional: true,
    valued: '-C -F --cwd --dir --filter --package',
  }),
  ...plain('nvm direnv', { through: 'exec', operands: 1 }),
  ...plain('uv poetry pipenv pdm hatch pipx rye pixi conda mamba micromamba coverage volta dotenv', {
    through: 'run',
    valued:
      '-e -n -p -C --name --prefix --python --project --directory --package --extra --group --env-file --with --with-requirements',
  }),
]);
/** They set up an environment, and run what follows `--` in it. */
const RUNS_AFTER_DASHES = /^(dotenvx?|mise|doppler|infisical|op|aws-vault)$/;
/** After pnpm, yarn or bun: a subcommand that has a program's name, or the code of `bun -e`. */
const NO_PROGRAM = /^(rm|ln|ls|env|patch|npm)$|\s/;
const SHELL = /^(sh|bash|zsh|dash|ksh|ash|fish|su|pwsh|powershell|cmd)$/;
const SCRIPT_OPTION = /^(-[a-z]*c[a-z]*|--?command|\/\/?[ck])$/i;
/** Also by a variable, as in `$PYTHON -m pip`. */
const PYTHON = /^(?:python|pypy|py)[\d.]*$|^\$\{?\w*py/;
const INTERPRETER = /^(sh|bash|zsh|source|\.|node|tsx|ruby|php)$/;
/** With such a word, an interpreter is given code in place of a file, or only checks the syntax. */
const RUNS_NO_FILE = /^(-[a-z]*[cn]|--check)$|[\s(]/;
const LOOKED_UP = /^\$\((?:which|command -v) ([\w.-]+)\)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
/** To bash a backslash escapes the next letter, which would hide the program at the end of such a path. */
const WINDOWS_PATH = /(?:\b[A-Za-z]:|\.\w*|\b\w+(?=\\Scripts\\))(?:\\[\w.-]+)+/g;
/** The grammar would take such a line for the rest of the one above. */
const ESCAPE_AT_LINE_START = /\n\\(?=\w)/g;
const MAX_NESTING = 8;

/** Each program with its arguments. A wrapper is listed, and so is what it runs. */
export async function invocationsOf(line: string, depth = 0): Promise<string[][]> {
  const commands = await commandsOf(
    line.replace(WINDOWS_PATH, (path) => path.replaceAll('\\', '/')).replace(ESCAPE_AT_LINE_START, '\n'),
  );
  const found: string[][] = [];
  for (const [at, command] of commands.entries()) {
    const own = unwrapped(command.words.map(unquoted), depth);
    const input = command.input ?? (command.isPipedInto ? outputOf(commands[at - 1]) : undefined);
    found.push(...own);
    for (const script of depth < MAX_NESTING ? own.map((words) => scriptOf(words, input)) : [])
      if (script) found.push(...(await invocationsOf(script, depth + 1)));
  }
  return found;
}

function unquoted(word: string): string {
  return word
    .replace(/^\$?(["'])(.*)\1$/s, (_, _quote, inside: string) => inside.replaceAll('\\"', '"'))
    .replace(LOOKED_UP, '$1');
}

type Command = Pick<SimpleCommand, 'words' | 'input' | 'isPipedInto'>;

/** Where the grammar is missing, a rougher reading is better than none. */
async function commandsOf(line: string): Promise<Command[]> {
  const parsed = await parseBashLine(line).catch(() => undefined);
  if (parsed) return parsed.commands;
  return segmentsOf(line).map(({ words }) => ({ words: afterOptions(words, {}) }));
}

function unwrapped(words: string[], depth: number): string[][] {
  if (words.length === 0 || depth > MAX_NESTING * 2) return [];
  return [words, ...innerCommands(words).flatMap((inner) => unwrapped(inner, depth + 1))];
}

function innerCommands([first, ...args]: string[]): string[][] {
  const program = programName(first);
  if (program === 'find') return executedByFind(args);
  if (PYTHON.test(program)) return [moduleRunBy(args) ?? fileRunBy(args)];
  if (program === 'docker-compose') return [['docker', 'compose', ...args]];
  if (program === 'yarn' && args[0] === 'workspace') return [['yarn', ...args.slice(2)]];
  if (INTERPRETER.test(program)) return [fileRunBy(args)];
  if (RUNS_AFTER_DASHES.test(program) && args.includes('--')) return [args.slice(args.indexOf('--') + 1)];
  const wrapper = WRAPPERS.get(program);
  // `command -v pip` only looks the program up.
  if (!wrapper || (program === 'command' && /^-p?[vV]/.test(args[0] ?? ''))) return [];
  const rest = afterOptions(args, wrapper);
  if (!wrapper.through) return [rest.slice(wrapper.operands)];
  if (wrapper.through.split(' ').includes(rest[0] ?? ''))
    return [afterOptions(rest.slice(1), wrapper).slice(wrapper.operands)];
  return wrapper.isThroughOptional && !NO_PROGRAM.test(rest[0] ?? '') ? [rest] : [];
}

/** `bash -x deploy.sh prod` runs `deploy.sh prod`. */
function fileRunBy(args: string[]): string[] {
  const rest = afterOptions(args, { valued: '-o -W -X --import --require' });
  return args.slice(0, args.length - rest.length + 1).some((word) => RUNS_NO_FILE.test(word)) ? [] : rest;
}

function executedByFind(args: string[]): string[][] {
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (/^-(exec|ok)(dir)?$/.test(word)) {
      open = [];
      commands.push(open);
    } else if (word === ';' || word === '+') open = undefined;
    else open?.push(word);
  }
  return commands;
}

function afterOptions(args: string[], { valued = '' }: Wrapper): string[] {
  // In `-Eu root`, the last letter takes the value.
  const takesValue = (word: string): boolean =>
    valued.split(' ').includes(/^-[a-zA-Z]{2,3}$/.test(word) ? `-${word.at(-1)}` : word);
  let at = 0;
  for (let word = args[0]; word?.startsWith('-') || ASSIGNMENT.test(word ?? ''); word = args[at])
    at += takesValue(word ?? '') ? 2 : 1;
  return args.slice(at);
}

/** `python -I -m pip install` runs `pip install`. After a script's name, `-m` is the script's own. */
function moduleRunBy(args: string[]): string[] | undefined {
  for (let at = 0; args[at]?.startsWith('-'); at += /^-[WX]$/.test(args[at] ?? '') ? 2 : 1) {
    const [option, attached] = /^-[BEIOSbqsuv]*m(.*)$/.exec(args[at] ?? '') ?? [];
    if (option) return [...(attached ? [attached] : []), ...args.slice(at + 1)];
  }
  return undefined;
}

/** The text that a command takes for a command line of its own. */
function scriptOf([first = '', ...args]: string[], input: string | undefined): string | undefined {
  const program = programName(first);
  if (program === 'eval') return args.join(' ');
  if (program === 'trap') return args[0];
  // Only a wrapper hands on a whole line as one word, as in `watch "git push"` and `env -S "pip install"`.
  if (/^[\w.-]+\s/.test(first)) return [first, ...args].join(' ');
  if (!SHELL.test(program)) return undefined;
  const option = args.findIndex((word) => SCRIPT_OPTION.test(word));
  if (option < 0) return fileRunBy(args).length === 0 || args[0] === '-s' ? input : undefined;
  const rest = afterOptions(args.slice(option + 1), { valued: '-o' });
  return /^(cmd|pwsh|powershell)$/.test(program) ? rest.join(' ') : rest[0];
}

/** What a command hands to a pipe, where the line itself tells. */
function outputOf(command: Command | undefined): string | undefined {
  const [program = '', ...args] = command?.words.map(unquoted) ?? [];
  if (!/^(echo|printf)$/.test(program)) return program === 'cat' ? command?.input : undefined;
  return afterOptions(args, {}).join(' ').replaceAll('\\n', '\n');
}
