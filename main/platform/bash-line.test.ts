import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBashLine, quoteForBash } from './bash-line.ts';
import { tempFolder } from './testing/folders.ts';
import { propertyOptions } from './testing/property.ts';

const wordsOf = async (line) => (await parseBashLine(line)).commands.map(({ words }) => words);

test('a chain gives each command with the words that the program would get', async () => {
  const line = `git log -5 HEAD~1 2>&1 | grep "a \\"b\\" c$" && cat 'x y'z é\\ b \\\n  c 2>/dev/null # done\nls`;
  expect(await parseBashLine(line)).toMatchObject({ plain: true });
  expect(await wordsOf(line)).toEqual([
    ['git', 'log', '-5', 'HEAD~1'],
    ['grep', 'a "b" c$'],
    ['cat', 'x yz', 'é b', 'c'],
    ['ls'],
  ]);
});

test('commands are found inside loops, subshells and substitutions, and not inside quotes', async () => {
  expect(await wordsOf('for f in a; do (CI=1 pip install $f); done; echo "$(rm x)" "pip install"')).toEqual([
    ['pip', 'install', '$f'],
    ['echo', '"$(rm x)"', 'pip install'],
    ['rm', 'x'],
  ]);
});

test.each([
  ...['ls > x', 'ls >> x', 'cat < x', 'ls >& x', 'ls 2>/dev/null x', 'cat <<< x', 'cat <<E\nx\nE', '> x'],
  ...['ls $A', 'ls "$A"', 'ls `x`', 'ls "$(x)"', 'cat <(x)', "ls $'\\x2f'", 'A=1 ls', 'A=1', 'export A=1'],
  ...['ls *', 'ls a?', 'ls [a]', 'ls {a,b}', 'ls ~', 'ls ~root/x', 'ls a=~/x'],
  ...['ls &', '(ls)', '{ ls; }', 'ls() { x; }', 'ls "a', 'ls &&', '', '# ls'],
  ...['ls\n\\rm x', 'ls\n\\\nrm x', 'l\\\ns', 'ls a\rb', 'ls \\ x', 'ls \\ \n', '\\ ls', 'ls ""#; rm x; $A'],
])('%j is not plain', async (line) => {
  expect((await parseBashLine(line)).plain).toBe(false);
});

test('a line that is called plain runs in bash as it was read', async () => {
  const cwd = tempFolder({ a: '' });
  const pieces = [
    ...' \n\t\\\'"#;$=:~*!a2',
    ' ',
    ' p ',
    ' p ',
    ' && p',
    '\np',
    '\\\n',
    ' 2>&1',
    '"a"',
    "'a'",
    '"a$|$)"',
    '@{a}',
  ];
  const lines = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((rest) => `p ${rest.join('')}`);
  // Every command, known or not, prints its words.
  const printer = `show() { printf '<%s>' "$@"; echo; }; p() { show p "$@"; }\n`;
  await fc.assert(
    fc.asyncProperty(lines, async (line) => {
      const { plain, commands } = await parseBashLine(line);
      fc.pre(plain && commands.every(({ words }) => words[0] === 'p'));
      const printed = execFileSync('bash', ['-c', printer + line], { cwd, encoding: 'utf8' });
      expect(printed).toBe(commands.map(({ words }) => `<${words.join('><')}>\n`).join(''));
    }),
    propertyOptions(100),
  );
});

test('a quoted word comes back unchanged', async () => {
  const words = ['a', '', "it's", '$A *', '~', 'a\nb', '--x=a b'];
  expect(await wordsOf(words.map(quoteForBash).join(' '))).toEqual([words]);
});
