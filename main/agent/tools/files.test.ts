import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../../shared/tokens.ts';
import { commitAll, writeFiles } from '../../platform/testing/folders.ts';
import { chatIn } from '../testing/chat.ts';

const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join('');

describe('read_file', () => {
  test('gives a long file in pages that fit the window and miss no line', async () => {
    const chat = await chatIn({ 'long.txt': numbered(5_000) }, { window: 8_000 });
    const { output } = await chat.call('read_file', { path: 'long.txt', offset: null });
    const next = Number(/offset (\d+)/.exec(output)?.[1]);

    expect(estimateTokens(output)).toBeLessThanOrEqual(1_200);
    expect(output).toContain(`line ${next - 1}\n[Lines 1 to ${next - 1} of 5000.`);
    expect((await chat.call('read_file', { path: 'long.txt', offset: `${next}`, limit: 1 })).output).toMatch(
      new RegExp(`^${next}\tline ${next}\n\\[`),
    );
    expect(chat.activities[0]).toEqual({ kind: 'read', path: 'long.txt', text: numbered(5_000) });
  });

  test('caps one endless line', async () => {
    const chat = await chatIn({ 'min.js': 'x'.repeat(500_000) }, { window: 8_000 });
    expect(estimateTokens((await chat.call('read_file', { path: 'min.js' })).output)).toBeLessThanOrEqual(
      1_200,
    );
  });

  test('says what is wrong with anything but a text file', async () => {
    const chat = await chatIn({ 'dir/a': 'a', image: Uint8Array.of(137, 80, 0, 0, 1, 2, 0), empty: '' });
    execFileSync('mkfifo', [join(chat.folder, 'pipe')]);
    const expected = {
      dir: /is a folder/,
      image: /binary/,
      empty: /is empty/,
      pipe: /not a regular file/,
      'dir/a/b': /does not exist/,
    };
    for (const [path, output] of Object.entries(expected)) {
      expect((await chat.call('read_file', { path })).output).toMatch(output);
    }
    expect((await chat.call('read_file', { path: 'dir/a', offset: 9 })).output).toMatch(/past the end/);
  });
});

describe('list_files and search_files', () => {
  const project = {
    '.gitignore': 'dist/\n*.gen.ts\n',
    '.github/ci.yml': 'needle',
    'dist/out.ts': 'needle',
    'src/a.gen.ts': 'needle',
    'src/a.ts': 'hay\r\nconst Needle = 1;\r\n',
  };

  test.each([true, false])('honour ignore files, also with a glob (in git: %s)', async (inGit) => {
    const chat = await chatIn(project);
    if (inGit) commitAll(chat.folder);

    expect((await chat.call('list_files', '')).output).toBe('.github/ci.yml\n.gitignore\nsrc/a.ts');
    expect((await chat.call('list_files', { glob: '*.ts' })).output).toBe('src/a.ts');
    expect((await chat.call('list_files', { path: 'src', glob: 'src/**' })).output).toBe('src/a.ts');
    expect((await chat.call('search_files', { pattern: 'needle' })).output).toBe(
      '.github/ci.yml:1:needle\nsrc/a.ts:2:const Needle = 1;',
    );
    expect((await chat.call('search_files', { pattern: ';$', path: 'src/a.ts' })).output).toBe(
      'src/a.ts:2:const Needle = 1;',
    );
  });

  test('a search shows the lines around its matches when asked to', async () => {
    const chat = await chatIn({ 'a-1-b.txt': numbered(12), 'c.txt': 'line 2\r\n3: x\r\n' });
    const { output } = await chat.call('search_files', { pattern: 'line (2|9)$', context: 1 });
    expect(output.split('\n--\n')).toEqual([
      'a-1-b.txt-1-line 1\na-1-b.txt:2:line 2\na-1-b.txt-3-line 3',
      'a-1-b.txt-8-line 8\na-1-b.txt:9:line 9\na-1-b.txt-10-line 10',
      'c.txt:1:line 2\nc.txt-2-3: x',
    ]);
  });

  test('a pattern is never an option, and a broken one is explained', async () => {
    const chat = await chatIn({ 'a.sh': 'ls --files' });
    expect((await chat.call('search_files', { pattern: '--files' })).output).toBe('a.sh:1:ls --files');
    expect((await chat.call('search_files', { pattern: 'absent' })).output).toBe('No matches.');
    expect(await chat.call('search_files', { pattern: 'f(' })).toMatchObject({
      status: 'failed',
      output: expect.stringMatching(/unclosed group/),
    });
  });

  test('too much is capped, and a listing turns into counts by folder', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 400 }, (_, n) => [`src/parts/part-${n}.ts`, 'needle']),
    );
    const chat = await chatIn({ ...files, 'zed.md': '' }, { window: 4_000 });

    expect((await chat.call('list_files')).output).toBe('src/parts/ (files: 400)\nzed.md');
    const { output } = await chat.call('search_files', { pattern: 'needle' });
    expect(output).toMatch(/more matches/);
    expect(estimateTokens(output)).toBeLessThanOrEqual(600);
  });
});

describe('edit_file and write_file', () => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const withStray = (text: string) => Buffer.concat([Buffer.from(text), Buffer.of(0x92)]);

  test.each([
    ['Windows lines', Buffer.from('a\r\nb\r\nc\r\n'), Buffer.from('a\r\n$&\r\né\r\nc\r\n')],
    ['mixed lines', Buffer.from('x\na\r\nb\r\nc\n'), Buffer.from('x\na\r\n$&\r\né\r\nc\n')],
    ['a byte order mark', Buffer.from('\ufeffa\nb'), Buffer.from('\ufeffa\n$&\né')],
    ['UTF-16', utf16('a\r\nb\r\n'), utf16('a\r\n$&\r\né\r\n')],
    ['Windows-1252', Buffer.from('ü a\nb', 'latin1'), Buffer.from('ü a\n$&\né', 'latin1')],
    ['UTF-8 with a stray byte', withStray('ü a\nb\n'), withStray('ü a\n$&\né\n')],
  ])('an edit keeps %s', async (_, before, after) => {
    const chat = await chatIn({ file: before });
    await chat.call('edit_file', { path: 'file', old_text: 'a\nb', new_text: 'a\n$&\né' });
    expect(readFileSync(join(chat.folder, 'file'))).toEqual(after);
  });

  test('text that the encoding cannot hold is refused', async () => {
    const before = Buffer.from('café a', 'latin1');
    const chat = await chatIn({ file: before });
    expect(
      (await chat.call('edit_file', { path: 'file', old_text: ' a', new_text: ' 部署' })).output,
    ).toMatch(/cannot hold/);
    expect(readFileSync(join(chat.folder, 'file'))).toEqual(before);
  });

  test('a match must be exact and the only one, or nobody is even asked', async () => {
    const chat = await chatIn({ file: 'if (a) {\n\treturn;\n}\naaa' });
    const tried = async (old_text: string) =>
      (await chat.call('edit_file', { path: 'file', old_text, new_text: 'x' })).output;

    expect(await tried('{\n  return;')).toMatch(/other spaces/);
    expect(await tried('else')).toMatch(/not found/);
    expect(await tried('aa')).toMatch(/more than once/);
    expect(await tried('')).toMatch(/Wrong arguments/);
    expect(chat.asked).toEqual([]);
  });

  test('several edits are made in order, behind one question', async () => {
    const chat = await chatIn({ file: 'a.b\r\nc a.b\r\nc axb\r\n' });
    const edits = [
      { old_text: 'a.b\nc', new_text: '$& a.b\nd', replace_all: true },
      { old_text: 'd axb', new_text: 'e', replace_all: null },
    ];
    await chat.call('edit_file', { path: 'file', edits });
    await chat.call('edit_file', { path: 'file', old_text: '$& ', new_text: '', replace_all: true });
    expect([chat.read('file'), chat.asked.length]).toEqual(['a.b\r\nd a.b\r\ne\r\n', 2]);
  });

  test('empty arguments beside edits are left out, and each match keeps its own line ending', async () => {
    const chat = await chatIn({ file: 'a\r\nb\na\nb\n' });
    const edits = [{ old_text: 'a\nb', new_text: 'a\nc', replace_all: true }];
    await chat.call('edit_file', { path: 'file', old_text: '', new_text: '', replace_all: false, edits });
    expect(chat.read('file')).toBe('a\r\nc\na\nc\n');
  });

  test('when one of several edits fails or is incomplete, none is made', async () => {
    const chat = await chatIn({ file: 'one\ntwo\n' });
    const good = { old_text: 'one', new_text: '1' };
    const tried = async (args) => (await chat.call('edit_file', { path: 'file', ...args })).output;

    expect(await tried({ edits: [good, good] })).toMatch(/Edit 2 of 2 failed, so none was made/);
    expect(await tried({ old_text: '1\tone\n2\ttwo', new_text: '' })).toMatch(/Leave out the line numbers/);
    for (const args of [{}, { edits: [] }, { old_text: 'one' }, { old_text: 'two', edits: [good] }])
      expect(await tried(args)).toMatch(/Wrong arguments/);
    expect([chat.read('file'), chat.asked]).toEqual(['one\ntwo\n', []]);
  });

  test('a hard link holds', async () => {
    const chat = await chatIn({ file: 'a long text' });
    linkSync(join(chat.folder, 'file'), join(chat.folder, 'twin'));
    await chat.call('edit_file', { path: 'file', old_text: 'a long ', new_text: '' });
    expect([chat.read('twin'), statSync(join(chat.folder, 'file')).nlink]).toEqual(['text', 2]);
  });

  test('a name typed with a plain space for a no-break one is offered as it is', async () => {
    const chat = await chatIn({ 'my\u00a0notes/at 9\u202fAM.txt': 'one' });
    for (const name of ['read_file', 'edit_file', 'list_files']) {
      const args = { path: 'my notes/at 9 AM.txt', old_text: 'one', new_text: 'two' };
      expect((await chat.call(name, args)).output).toContain(
        'Did you mean my\u00a0notes/at 9\u202fAM.txt? In JSON that is "my\\u00a0notes/at 9\\u202fAM.txt".',
      );
    }
  });

  test('a file that changed since it was read is refused until it is read again', async () => {
    const chat = await chatIn({ file: 'one' });
    const edit = { path: 'file', old_text: 'one', new_text: 'two' };
    await chat.call('read_file', { path: 'file' });
    writeFiles(chat.folder, { file: 'one, by hand' });

    expect((await chat.call('edit_file', edit)).output).toMatch(/changed since it was read/);
    expect((await chat.call('write_file', { path: './file', content: 'x' })).output).toMatch(
      /changed since it was read/,
    );
    await chat.call('read_file', { path: 'file' });
    await chat.call('edit_file', edit);
    expect(chat.activities.at(-1)).toEqual({
      kind: 'edit',
      path: 'file',
      before: 'one, by hand',
      after: 'two, by hand',
    });
  });

  test('a file that changed since it was attached is refused too', async () => {
    const chat = await chatIn({ same: 'one\r\n', changed: 'one\nby hand\n' });
    chat.user.mode = 'accept-edits';
    await chat.send('Look', { attachments: ['same', 'changed'].map((path) => ({ path, text: 'one\n' })) });

    expect((await chat.call('write_file', { path: 'same', content: 'two\n' })).status).toBe('done');
    expect((await chat.call('write_file', { path: 'changed', content: 'two\n' })).output).toMatch(
      /Read it again/,
    );
    expect(chat.read('changed')).toBe('one\nby hand\n');
  });

  test('a reopened chat does not overwrite what changed while it was closed', async () => {
    const earlier = await chatIn({ same: 'one', changed: 'one' });
    await earlier.call('read_file', { path: 'same' });
    await earlier.call('read_file', { path: './changed' });
    await earlier.call('write_file', { path: 'written', content: 'one' });
    const chat = await chatIn({ same: 'one', changed: 'one, by hand', written: 'one, by hand' });
    chat.items.push(...earlier.items);
    chat.user.mode = 'accept-edits';
    const overwrite = async (path: string) =>
      (await chat.call('write_file', { path, content: 'two' })).status;

    expect(await overwrite('same')).toBe('done');
    expect(await overwrite('changed')).toBe('failed');
    expect(await overwrite('written')).toBe('failed');
    await chat.call('read_file', { path: 'changed' });
    expect(await overwrite('changed')).toBe('done');
  });

  test('a mode and a link are kept, and a new file has the usual mode', async () => {
    const chat = await chatIn({ 'run.sh': 'one', usual: '' });
    const modeOf = (path: string) => statSync(join(chat.folder, path)).mode & 0o777;
    chmodSync(join(chat.folder, 'run.sh'), 0o775);
    symlinkSync('run.sh', join(chat.folder, 'link'));
    await chat.call('edit_file', { path: 'link', old_text: 'one', new_text: 'two' });
    await chat.call('write_file', { path: 'new/deep/file', content: 'x' });

    expect([chat.read('run.sh'), modeOf('run.sh'), modeOf('new/deep/file')]).toEqual([
      'two',
      0o775,
      modeOf('usual'),
    ]);
    expect(lstatSync(join(chat.folder, 'link')).isSymbolicLink()).toBe(true);
    expect(readdirSync(chat.folder).sort()).toEqual(['link', 'new', 'run.sh', 'usual']);
    expect(chat.activities.at(-1)).toEqual({ kind: 'edit', path: 'new/deep/file', after: 'x' });
  });

  test.each([3, 2_000])(
    'overwriting %i unread lines shows them go, and keeps their line endings',
    async (count) => {
      const chat = await chatIn({ file: numbered(count).replaceAll('\n', '\r\n') }, { window: 128_000 });
      await chat.call('write_file', { path: 'file', content: numbered(count, 'row') });

      expect(applyPatch(numbered(count), chat.asked[0]?.diff ?? '')).toBe(numbered(count, 'row'));
      expect(chat.read('file')).toBe(numbered(count, 'row').replaceAll('\n', '\r\n'));
    },
  );
});
