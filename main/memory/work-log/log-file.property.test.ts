import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usefulCommand } from '../../platform/command.ts';
import { propertyOptions } from '../../platform/testing/property.ts';
import { entriesOf, parseLog, putEntry } from './log-file.ts';

const pieces = (...choices: string[]) =>
  fc.array(fc.constantFrom(...choices), { maxLength: 10 }).map((all) => all.join(''));
const commands = pieces(
  '`',
  '```',
  ' ',
  '"',
  "'",
  '\n',
  '\r',
  '\\',
  ' — 3 ok',
  '## Files',
  '<!--',
  '-->',
  ';',
  'x',
  '\u2028',
  '结',
);
const notes = pieces(
  '# Mine\n',
  '## Notes\n',
  '## Commands\n',
  '```\n',
  '<!--\n',
  '-->\n',
  '\n',
  '  text\n',
  'text\n',
  '- `a` — 1 ok\n',
);

test('any command that is kept reads back as itself, whatever the user wrote around it', () => {
  const property = fc.property(commands, notes, (tail, text) => {
    const name = usefulCommand(`make ${tail}`)?.text;
    fc.pre(name !== undefined);
    const before = parseLog(text);
    const entry = { section: 'commands', name, ok: 2, failed: 1, red: 1, note: '' } as const;
    const after = parseLog(
      putEntry(before, entry)
        .map((line) => line.text)
        .join(''),
    );
    expect(entriesOf(after, 'commands')).toEqual([...entriesOf(before, 'commands'), entry]);
    expect(after.map((line) => line.text)).toEqual(expect.arrayContaining(before.map((line) => line.text)));
  });
  fc.assert(property, propertyOptions(500));
});
