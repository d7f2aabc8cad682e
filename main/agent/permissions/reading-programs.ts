// The programs that only read, and the flags with which that stays true. What is not listed asks.

export interface Reader {
  /** Flags that take no value, or one only in the same word, as `--color=never` and `-U5` do. */
  flags?: string;
  /** Flags that always take a value, which is never a file or a program. */
  valued?: string;
  /** The most operands that it may have, where one more would be something to write. */
  maxOperands?: number;
  /** It takes flags after an operand on every system. On macOS, `uniq a -c` writes a file called `-c`. */
  flagsAnywhere?: boolean;
  /** Its first operand is a pattern, unless a flag gives that. */
  searches?: boolean;
  /** What its first operand, which is a script, must look like. */
  script?: RegExp;
}

const GREP_FLAGS = `-i -n -l -c -v -w -o -q -F -P -H -I -a --ignore-case --line-number --files-with-matches
  --files-without-match --count --invert-match --word-regexp --only-matching --quiet --fixed-strings --color`;
const GREP_VALUED = '-e -A -B -C -m --regexp --after-context --before-context --max-count';
const PART_OF_FILE: Reader = { flags: '-q -v', valued: '-n -c --lines --bytes' };

/** Left out on purpose: flags that follow links (`grep -R`, `rg -L`, `find -L`), wait (`tail -f`) or unpack (`rg -z`). */
const PROGRAMS: Record<string, Reader> = {
  pwd: { flags: '-L -P' },
  ls: { flags: '-l -a -A -h -R -t -r -S -d -F -p -i -s -n --all --almost-all --human-readable --color' },
  cat: { flags: '-n -b -s -v -e -t -A -E -T --number' },
  head: PART_OF_FILE,
  tail: PART_OF_FILE,
  nl: { valued: '-b -w' },
  wc: { flags: '-l -w -c -m -L --lines --words --bytes --chars' },
  cut: { flags: '-s', valued: '-d -f -c -b' },
  sort: { flags: '-n -r -u -f -h -V -b -s --reverse --unique --numeric-sort', valued: '-k -t' },
  uniq: { flags: '-c -d -u -i --count', maxOperands: 1 },
  // Line numbers, `$` or /patterns/, then `p`. A bracket or a backslash could hide where a pattern ends.
  sed: { flags: '-n', script: /^((\d+|\$|\/[^/[\\\n]+\/)(,(\d+|\$|\/[^/[\\\n]+\/))?p(; ?|$))+$/ },
  tr: { flags: '-d -s -c' },
  true: {},
  test: { flags: '-e -f -d -s' },
  stat: {},
  file: { flags: '-b' },
  du: { flags: '-s -h -a -c -k', valued: '-d --max-depth' },
  // The values of -L and -I count as paths, since some releases read `-Lo 2 x` as `-L 2 -o x`.
  tree: { flags: '-a -d -f -L -I --dirsfirst --gitignore', flagsAnywhere: true },
  which: { flags: '-a' },
  grep: {
    flags: `${GREP_FLAGS} -r -E -L -h -s -x --recursive --extended-regexp --no-filename --context`,
    valued: `${GREP_VALUED} --include --exclude --exclude-dir`,
    flagsAnywhere: true,
    searches: true,
  },
  rg: {
    flags: `${GREP_FLAGS} -S -s -N -U -u -x --files --hidden --no-ignore --smart-case --case-sensitive --multiline
      --heading --no-heading --no-filename --with-filename --column --count-matches`,
    valued: `${GREP_VALUED} -g -t -T -M --context --glob --iglob --type --type-not --max-depth --max-columns --sort`,
    flagsAnywhere: true,
    searches: true,
  },
  find: {
    flags: '-o -a -or -and -not -print -print0 -prune -empty',
    valued: '-name -iname -path -ipath -regex -type -maxdepth -mindepth -size -mtime -mmin',
    flagsAnywhere: true,
  },
};

const DIFF_FLAGS = `-p -s -w -b -M -U -z --patch --no-patch --stat --shortstat --numstat --summary --name-only
  --name-status --unified --word-diff --color --no-color --ignore-all-space --find-renames --diff-filter --check
  --no-ext-diff --no-textconv`;
const HISTORY: Reader = {
  flags: `${DIFF_FLAGS} -i --oneline --graph --decorate --no-decorate --all --branches --tags --remotes --reverse
    --follow --first-parent --merges --no-merges --abbrev-commit --format --pretty --date --left-right`,
  valued: '-n -S -G --max-count --skip --since --after --until --before --author --grep',
};

const GIT_COMMANDS: Record<string, Reader> = {
  status: { flags: '-s -b -u -z -uno -uall --short --branch --long --porcelain --untracked-files --ignored' },
  diff: { flags: `${DIFF_FLAGS} --cached --staged --merge-base --exit-code --quiet` },
  log: HISTORY,
  show: HISTORY,
  blame: { flags: '-w -s -e -l --date --porcelain', valued: '-L' },
  grep: { flags: `${GREP_FLAGS} -E -h --cached`, valued: GREP_VALUED, searches: true },
  'ls-files': { flags: '-c -m -o -d -s -z --cached --modified --others --deleted --exclude-standard' },
  'rev-parse': { flags: '--abbrev-ref --short --verify --show-toplevel --is-inside-work-tree' },
  'merge-base': { flags: '--is-ancestor' },
  'rev-list': { flags: '--count --left-right --all', valued: '-n --max-count' },
  'ls-tree': { flags: '-r -d --name-only' },
  'check-ignore': { flags: '-v -q' },
  describe: { flags: '--tags --always --abbrev' },
  // With a name, these two create one.
  branch: {
    flags: '-a -r -v --all --remotes --verbose --list --show-current --merged --no-merged',
    valued: '--sort --contains',
    maxOperands: 0,
  },
  tag: { flags: '-l -n --list', valued: '--sort', maxOperands: 0 },
};

/** The entry for a command, and the words that follow its name. `git --no-pager log` is `git log`. */
export function readerOf(
  words: readonly string[],
): { reader: Reader; name: string; args: string[] } | undefined {
  const isGit = words[0] === 'git';
  const [name = '', ...args] = isGit ? words.slice(words[1] === '--no-pager' ? 2 : 1) : words;
  const table = isGit ? GIT_COMMANDS : PROGRAMS;
  const reader = Object.hasOwn(table, name) ? table[name] : undefined;
  return reader && { reader: isGit ? { ...reader, flagsAnywhere: true } : reader, name, args };
}

/** The arguments that are neither flags nor their values. Undefined if any argument is not on the list. */
export function operandsOf(reader: Reader, args: readonly string[]): string[] | undefined {
  const operands: string[] = [];
  let awaitsValue = false;
  let flagsEnded = false;
  for (const word of args) {
    if (word === '-' || !word.startsWith('-') || (flagsEnded && reader.searches)) {
      if (!awaitsValue) operands.push(word);
      awaitsValue = false;
      continue;
    }
    const isNumber = /^-\d+$/.test(word);
    // In these places programs differ on whether it is a flag, so that is not guessed at.
    if (flagsEnded || (awaitsValue && !isNumber) || (operands.length > 0 && !reader.flagsAnywhere))
      return undefined;
    if (isNumber) awaitsValue = false;
    else if (word === '--') flagsEnded = true;
    else {
      const kind = kindOfFlag(reader, word);
      if (!kind) return undefined;
      awaitsValue = kind === 'awaits-value';
    }
  }
  if (awaitsValue) return undefined;
  if (reader.script && !reader.script.test(operands.shift() ?? '')) return undefined;
  return operands.length <= (reader.maxOperands ?? operands.length) ? operands : undefined;
}

/** A search that walks folders is kept out of `.git`, whose settings can hold a remote's password. */
export function withoutGitDirectory(words: readonly string[]): readonly string[] {
  if (words[0] === 'grep' && words.some((word) => /^(-\w*r|--recursive)/.test(word)))
    return words.toSpliced(1, 0, '--exclude-dir=.git');
  // Of two globs that match, ripgrep obeys the later.
  const endOfFlags = words.includes('--') ? words.indexOf('--') : words.length;
  return words[0] === 'rg' ? words.toSpliced(endOfFlags, 0, '--iglob=!.git') : words;
}

/** A long flag must be written out, since programs take `--out` for `--output`. Each letter of `-rn` counts. */
function kindOfFlag(reader: Reader, word: string): 'complete' | 'awaits-value' | undefined {
  const isPlain = (flag: string): boolean => reader.flags?.split(/\s+/).includes(flag) ?? false;
  const isValued = (flag: string): boolean => reader.valued?.split(/\s+/).includes(flag) ?? false;
  if (isValued(word)) return 'awaits-value';
  if (word.startsWith('--') || isPlain(word)) {
    const name = word.replace(/=.*/s, '');
    return isPlain(name) || isValued(name) ? 'complete' : undefined;
  }
  for (let at = 1; at < word.length; at++) {
    if (isValued(`-${word[at]}`)) return at === word.length - 1 ? 'awaits-value' : 'complete';
    if (!isPlain(`-${word[at]}`) && !/^\d+$/.test(word.slice(at))) return undefined;
  }
  return 'complete';
}
