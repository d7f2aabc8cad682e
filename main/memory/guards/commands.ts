// Whether one program with its arguments is what a guard's command names.
import { programName } from '../../platform/command-syntax.ts';

/** `python3.12` and `pip3`. To other programs a digit belongs, as in `base64`. */
const VERSIONED = /^(pip|python|pypy|ruby|php|node|lua|perl|gcc|g\+\+|clang)-?[\d.]+$/;
/** By program, or by program and subcommand: other spellings, each with the word that it stands for. */
const SPELLINGS: Record<string, Record<string, string>> = {
  npm: {
    i: 'install',
    add: 'install',
    un: 'uninstall',
    rm: 'uninstall',
    remove: 'uninstall',
    t: 'test',
    'run-script': 'run',
    '-g': '--global',
  },
  pnpm: { i: 'install', rm: 'remove', '-g': '--global' },
  bun: { i: 'install', '-g': '--global' },
  pip: { '-U': '--upgrade', '-e': '--editable' },
  git: { '-f': '--force' },
  'git add': { '-A': '--all' },
  'git commit': { '-n': '--no-verify', '-a': '--all' },
  'git push': { '-d': '--delete' },
  'docker compose': { '-v': '--volumes' },
  rm: { '-r': '--recursive', '-R': '--recursive', '-f': '--force' },
  sed: { '-i': '--in-place' },
};
const SAME_PROGRAM = new Map([
  ['apt-get', 'apt'],
  ['py', 'python'],
]);
/** Their first word is a file or a mode, and no subcommand. */
const WITHOUT_SUBCOMMANDS =
  /^(rm|rmdir|cp|mv|cat|chmod|chown|kill|pkill|killall|touch|tee|sed|curl|wget|make)$/;
/** They write whole words after one dash, as in `-delete`. */
const WITH_LONG_SINGLE_DASHES = /^(find|java|go|terraform|gcc|clang|xcodebuild|ffmpeg)$/;
/** The word after one of these is a message or a path, and never an option or a subcommand. */
const VALUED_IN_GIT = /^(-[a-z]*m|-[CcS]|--(message|title|body|grep|git-dir|work-tree))$/;
/** A script that runs with or without `run`. Not so with bun, where `bun test` is not `bun run test`. */
const RUN_IS_OPTIONAL = /^(?:npm (?:test|start)$|(?:pnpm|yarn) (?!(?:install|add|publish)$).)/;
const TAKES_NO_VALUE = /^(-[qvygP]+|--(quiet|verbose|yes|silent|global|isolated|no-.*)|--.*=.*)$/s;

interface Arguments {
  options: Set<string>;
  /** With each, whether it may be the value of the option before it. */
  operands: { word: string; mayBeValue: boolean }[];
}

/** The program without its path, its `.exe` or its version. */
export function familyOf(word: string | undefined): string {
  const name = programName(word)
    .replace(/(?<=.)@.*/, '')
    .replace(VERSIONED, '$1');
  return SAME_PROGRAM.get(name) ?? name;
}

/** The words of a guard's command, in which quotes keep a phrase together. */
export function wordsOf(command: string): string[] {
  const typed = command.replace(/^docker-compose\b/, 'docker compose');
  return [...typed.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
}

/** A quick test of a guard's command, which says no only if the line cannot run it. */
export function mayRun(line: string): (command: string) => boolean {
  const text = line.replace(/\\\r?\n|["'\\]/g, '').toLowerCase();
  const words = new Set(text.split(/[^a-z-]+/));
  return (command) => {
    // Most guards are ruled out here. A program that is named by its path, or has another name, needs the closer look.
    const start = /^(?!apt|py)[a-z]{2,}(?=[\w-]*(?: |$))/.exec(command)?.[0];
    if (start && !text.includes(start)) return false;
    const [program, next = ''] = wordsOf(command);
    const family = familyOf(program);
    if (!text.includes(family.replace('python', 'py'))) return false;
    const table = SPELLINGS[family] ?? {};
    const meant = Object.hasOwn(table, next) ? table[next] : next;
    const spellings = [next, meant ?? '', ...Object.keys(table).filter((word) => table[word] === meant)];
    return (
      !/^(?!run$)[a-z]+$/.test(next) ||
      spellings.some((word) => (word.length > 2 ? text.includes(word) : words.has(word)))
    );
  };
}

export function runs([program, ...args]: string[], [wantedProgram, ...wantedArgs]: string[]): boolean {
  const family = familyOf(program);
  if (family !== familyOf(wantedProgram)) return false;
  // A guard on `python2` leaves `python3` alone, but every pip is the same habit.
  const wantedName = programName(wantedProgram);
  if (family !== 'pip' && VERSIONED.test(wantedName) && !programName(program).startsWith(wantedName))
    return false;

  const [given, wanted] = [argumentsOf(family, args), argumentsOf(family, wantedArgs)];
  if (![...wanted.options].every((option) => given.options.has(option))) return false;
  if (wanted.operands.at(-1)?.word !== 'run') {
    for (const { operands } of [given, wanted]) {
      const at = operands.findIndex(({ word }) => word === 'run');
      if (at >= 0 && RUN_IS_OPTIONAL.test(`${family} ${operands[at + 1]?.word ?? ''}`))
        operands.splice(at, 1);
    }
  }
  let next = 0;
  return wanted.operands.every((operand, place) => {
    const at = given.operands.findIndex(({ word }, index) => index >= next && isNamed(word, operand.word));
    const isFirst = place === 0 || wanted.operands[place - 1]?.word === 'compose';
    const mustLead = isFirst && !operand.mayBeValue && isSubcommand(family, operand.word);
    const skipped = given.operands.slice(next, at);
    next = at + 1;
    return at >= 0 && (!mustLead || skipped.every(({ mayBeValue }) => mayBeValue));
  });
}

/** A file's bare name, such as `manage.py`, counts in any folder. */
function isNamed(word: string, wanted: string): boolean {
  return word === wanted || (/^[\w-]*\.\w+$/.test(wanted) && word.endsWith(`/${wanted}`));
}

export function isSubcommand(family: string, word: string): boolean {
  return /^[a-z][a-z-]*$/.test(word) && !WITHOUT_SUBCOMMANDS.test(family);
}

/** In one spelling, with `-rf` taken apart. */
export function argumentsOf(family: string, args: string[]): Arguments {
  const found: Arguments = { options: new Set(), operands: [] };
  const spelled = (word: string): string => {
    // The subcommand may come after an option's value.
    const keys = [family, ...found.operands.slice(0, 2).map((operand) => `${family} ${operand.word}`)];
    const tables = keys.map((key) => SPELLINGS[key] ?? {});
    return tables.find((table) => Object.hasOwn(table, word))?.[word] ?? word;
  };
  let option = '';
  let optionsEnded = false;
  for (const word of args) {
    const previous = option;
    option = '';
    if (/^(git|gh)$/.test(family) && VALUED_IN_GIT.test(previous)) continue;
    if (word === '--') optionsEnded = true;
    else if (optionsEnded || !/^-./.test(word)) {
      // `+nightly` chooses cargo's toolchain.
      const mayBeValue = word.startsWith('+') || (previous !== '' && !TAKES_NO_VALUE.test(previous));
      // `git push origin +HEAD:main` forces, and goes to main.
      const isPushed = family === 'git' && found.operands[0]?.word === 'push';
      if (isPushed && word.startsWith('+')) found.options.add('--force');
      const name = word.replace(isPushed ? /^\+?(?:.*:)?/ : /^\.\/(?=.)|(?<=.)\/$/g, '');
      found.operands.push({ word: spelled(name), mayBeValue });
    } else {
      option = word;
      const isCluster = /^-[a-zA-Z]{2,5}$/.test(word) && !WITH_LONG_SINGLE_DASHES.test(family);
      const parts = isCluster
        ? [...word.slice(1)].map((letter) => `-${letter}`)
        : [word, word.replace(/[=.].*/s, '')];
      for (const part of parts) found.options.add(spelled(part));
    }
  }
  return found;
}
