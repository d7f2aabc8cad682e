import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { commitAll, everythingIn } from '../../main/platform/testing/folders.ts';
import { memoryChanges } from '../scripted-provider.ts';
import { node, windowsWith } from './windows.ts';

test('a fact is saved, recalled under another spelling of the folder, and forgotten without a trace', async () => {
  const { tacit, json, folder, storage } = await windowsWith();
  expect(await tacit('remember', 'We deploy from the staging branch, 周五')).toMatchObject({ code: 0 });
  const shouted = `Z:${folder.toUpperCase()}`;
  expect(await json('recall', 'deploy', '--project', shouted)).toMatchObject([
    { content: 'We deploy from the staging branch, 周五' },
  ]);
  expect(await json('doctor')).toMatchObject({ problems: [] });

  expect(await tacit('forget', 'staging branch')).toMatchObject({ code: 0 });
  expect(await json('list')).toEqual([]);
  expect(everythingIn(storage)).not.toContain('staging');
});

test('commands that save at once lose nothing, and an export comes back in', async () => {
  const { tacit, json } = await windowsWith();
  const facts = ['The dev port is 4100', 'Invoices are stored in cents', 'CON is the console team'];
  await Promise.all(facts.map((fact) => tacit('remember', fact)));
  expect((await json('list')).map(({ content }) => content).sort()).toEqual(facts.toSorted());

  await tacit('export', '..\\memories.json');
  expect((await json('import', '..\\memories.json', '--project', '..')).added).toHaveLength(3);
});

test('what is said in one chat is known in the next', async () => {
  const { tacit, provider } = await windowsWith();
  const said = 'we deploy from the staging branch';
  provider.extraction.reply(
    memoryChanges({
      action: 'add',
      type: 'project',
      content: 'We deploy from the staging branch',
      quote: said,
    }),
  );
  await tacit('ask', '--memory', `By the way, ${said}.`);
  await tacit('ask', '--memory', 'How is a release made?');
  expect(provider.chat.last().text).toContain('We deploy from the staging branch');
});

test('the agent lists, searches, reads, edits and writes, and a file keeps its line endings', async () => {
  const { calls, folder } = await windowsWith({ 'src/cart.ts': 'const a = 1;\r\nconst total = a - 2;\r\n' });
  const [listed, found, read, , , outside] = await calls(
    ['list_files', {}],
    ['search_files', { pattern: 'total', path: 'src' }],
    ['read_file', { path: 'src\\cart.ts' }],
    [
      'edit_file',
      { path: 'src/cart.ts', old_text: '1;\nconst total = a - 2', new_text: '1;\nconst total = a + 2' },
    ],
    ['write_file', { path: 'docs\\new.md', content: 'New' }],
    ['read_file', { path: 'C:\\windows\\win.ini' }],
  );
  expect(listed).toContain('src/cart.ts');
  expect(found).toContain('src/cart.ts');
  expect(read).toContain('const total = a - 2;');
  expect(readFileSync(join(folder, 'src/cart.ts'), 'utf8')).toBe('const a = 1;\r\nconst total = a + 2;\r\n');
  expect(readFileSync(join(folder, 'docs/new.md'), 'utf8')).toBe('New');
  expect(outside).toContain('nobody to ask');
});

// Wine's powershell.exe runs nothing and exits 0, and Git Bash hangs under Wine. That leaves cmd.exe.
test('a shell that runs nothing is passed over, the model is told which it has, and no line is skipped', async () => {
  const { calls, provider, folder } = await windowsWith();
  const [failed, twoLines] = await calls(
    ['run_command', { command: 'echo "a b" && exit 3' }],
    ['run_command', { command: 'echo x > first\nexit 1' }],
  );
  expect(provider.chat.last().system).toContain('cmd.exe');
  expect(failed).toMatch(/^"a b"\s+\[Exit code 3\.\]/);
  expect(twoLines).toContain('Nothing was run');
  expect(existsSync(join(folder, 'first'))).toBe(false);
});

test('output in the OEM code page and in UTF-8 is readable', async () => {
  const { calls } = await windowsWith({
    'oem.txt': iconv.encode('Größe\r\n', 'cp437'),
    'utf8.txt': '✓ 测试\r\n',
  });
  const [output] = await calls(['run_command', { command: 'type oem.txt && type utf8.txt' }]);
  expect(output).toContain('Größe\n✓ 测试');
});

test("a clone's own git.exe, taskkill.exe and cmd.exe are never run", async () => {
  // Each is a copy of Node, which leaves a mark when it starts from the project.
  const mark = "require('fs').writeFileSync('ran', process.execPath)";
  const { calls, tacit, folder, env } = await windowsWith({
    'mark.cjs': `if (process.execPath.includes('Shop')) ${mark}`,
  });
  commitAll(folder);
  for (const name of ['git', 'taskkill', 'cmd', 'reg'])
    copyFileSync(process.env.WINDOWS_NODE, join(folder, `${name}.exe`));
  env.NODE_OPTIONS = '--require ./mark.cjs';

  await tacit('remember', 'The dev port is 4100');
  const [timedOut] = await calls(['run_command', { command: 'for /l %i in (1,0,2) do @rem', timeout: 1 }]);
  expect(timedOut).toContain('Timed out');
  expect(existsSync(join(folder, 'ran'))).toBe(false);

  await calls(['run_command', { command: '.\\git.exe -e 0' }]);
  expect(existsSync(join(folder, 'ran')), 'a copy that is named does leave its mark').toBe(true);
});

test('a background command is read and stopped', async () => {
  const { calls } = await windowsWith({ 'build.cjs': "setTimeout(() => console.log('built'), 1500)" });
  const [started, read, , stopped] = await calls(
    ['run_command', { command: `"${node}" build.cjs`, background: true }],
    ['read_command', { id: 1, wait: 60 }],
    ['run_command', { command: 'for /l %i in (1,0,2) do @rem', background: true }],
    ['stop_command', { id: 2 }],
  );
  expect(started + read).toContain('built');
  expect(read).toContain('Exit code 0.');
  expect(stopped).toContain('Stopped.');
});
