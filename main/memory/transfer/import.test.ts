import { readdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { everythingIn, tempFolder } from '../../platform/testing/folders.ts';
import { edited, ran } from '../work-log/testing/counts.ts';
import { importFrom } from './index.ts';
import { emptyProject, fileWith } from './testing/target.ts';

const a3sItem = (content: string, more = {}) =>
  JSON.stringify(
    {
      id: content,
      content,
      timestamp: '2026-09-06T10:00:00Z',
      importance: 0.8,
      tags: ['ops'],
      memory_type: 'semantic',
      metadata: {},
      ...more,
    },
    null,
    2,
  );

const SOURCES = [
  {
    format: 'claude-code',
    path: 'memory',
    files: {
      'memory/MEMORY.md': '# Memory\n- [Deploy](deploy.md) — deploys\n- Ask Lee first\n',
      'memory/deploy.md':
        '---\nname: deploy\ndescription: deploys\ntype: project\n---\nWe deploy from Zürich.\n',
      'memory/style.md': '---\nname: style\nmetadata:\n  type: feedback\n---\nAnswer briefly.\n',
    },
    facts: ['Answer briefly.', 'Ask Lee first', 'We deploy from Zürich.'],
  },
  {
    format: 'koda',
    path: '.koda',
    files: {
      '.koda/memory.md':
        '# koda memory\n\nKept by koda.\n\n## Notes\n- We deploy from Zürich\n\n## Commands\n- `just test` — 4 ok, 1 failed\n\n## Files\n- `src/a.rs` — 7 edits\n',
      '.koda/learning/rules.md':
        '## Accepted\n- [cmd.test] Run tests with `just test` — (3) · seen 3d · last 2026-09-06 · auto\n\n## Candidates\n- [naming.fn] Name functions in snake_case — always\n',
    },
    facts: ['We deploy from Zürich'],
  },
  {
    format: 'a3s',
    path: '.a3s/memory',
    files: {
      '.a3s/memory/index.json': '[{"id":"x","content_lower":"only in the index"}]',
      '.a3s/memory/items/1.json': a3sItem('We deploy from Zürich'),
      '.a3s/memory/items/2.json': a3sItem('We deploy from Bern', {
        metadata: { 'a3s.memory.status': 'superseded' },
      }),
      '.a3s/memory/items/3.json': a3sItem('We deploy by hand', {
        metadata: { 'a3s.memory.status': 'tombstoned' },
      }),
    },
    facts: ['We deploy from Zürich'],
  },
  {
    format: 'mcp-memory',
    path: 'memory.jsonl',
    files: {
      'memory.jsonl':
        '{"type":"entity","name":"Shop","entityType":"service","observations":["Runs in Zürich","Shop needs Redis"]}\n{"type":"relation","from":"Lee","to":"Shop","relationType":"works_on"}\n',
    },
    facts: ['Lee works on Shop', 'Shop needs Redis', 'Shop: Runs in Zürich'],
  },
  {
    format: 'list',
    path: 'notes.md',
    files: { 'notes.md': '- We deploy from Zürich\n- 周五不发版\n' },
    facts: ['We deploy from Zürich', '周五不发版'],
  },
];

const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  'a byte order mark and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n\n')}`,
};

describe.each(SOURCES)('$format', ({ format, path, files, facts }) => {
  test('comes in once, and the source is only read', async () => {
    const folder = tempFolder(files);
    const before = everythingIn(folder);
    const project = emptyProject();

    expect(await project.take(join(folder, path))).toMatchObject({ format, conflicts: [] });
    const stored = everythingIn(project.root);
    expect(await project.take(join(folder, path))).toMatchObject({
      added: [],
      candidates: [],
      conflicts: [],
    });

    expect(project.contents()).toEqual(facts);
    expect(everythingIn(project.root)).toBe(stored);
    expect(everythingIn(folder)).toBe(before);
  });

  test('a preview writes nothing, and says what the import then does', async () => {
    const source = join(tempFolder(files), path);
    const project = emptyProject();
    const preview = await project.take(source, true);
    expect(readdirSync(project.root)).toEqual([]);
    expect(await project.take(source)).toEqual(preview);
  });

  test('is found from the folder above it', async () => {
    const project = emptyProject();
    await project.take(tempFolder(files));
    expect(project.contents()).toEqual(facts);
  });

  test.each(Object.entries(SAVED_AS))('gives the same with %s', async (_how, save) => {
    const folder = tempFolder(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])),
    );
    const project = emptyProject();
    await project.take(join(folder, path));
    expect(project.contents()).toEqual(facts);
  });
});

const filesOf = (format: string) => tempFolder(SOURCES.find((source) => source.format === format)?.files);

test('koda’s counts go to the work log, and its rules become candidates', async () => {
  const project = emptyProject();
  const { candidates } = await project.take(join(filesOf('koda'), '.koda'));
  expect(candidates).toEqual(['Run tests with `just test`', 'Name functions in snake_case — always']);
  expect(await project.workLog.read()).toEqual([ran('just test', 4, 1), edited('src/a.rs', 7)]);
});

test('types, tags, importance and dates come along', async () => {
  const project = emptyProject();
  await project.take(join(filesOf('claude-code'), 'memory', 'MEMORY.md'));
  await project.take(join(filesOf('a3s'), '.a3s'));
  expect(project.collections.project.get('style')).toMatchObject({ type: 'feedback', source: 'imported' });
  expect(project.collections.project.get('deploy')).toMatchObject({ tags: ['ops'], importance: 0.8 });
});

test.each([
  ['a heading', '# Notes\n\n- Use tabs\n- CI is slow\n'],
  ['a bare title', 'Things about the shop\n\n* Use tabs\n* CI is slow\n'],
  ['numbers and checkboxes', '1. Use tabs\n2) [x] CI is slow'],
  ['one fact a line', 'Use tabs\nCI is slow\n'],
  ['a title above plain lines', 'Project notes\n\nUse tabs\nCI is slow\n'],
  ['front matter and a comment', '---\ntitle: Notes\n---\n- Use tabs\n<!-- private -->\n- CI is\n  slow\n'],
  ['colours and no-break spaces', '\x1b[32m- Use\u00a0tabs\x1b[0m\n- CI is slow\n'],
  ['JSON in a fence', '```json\n["Use tabs", "CI is slow"]\n```\n'],
  ['a JSON array', '["Use tabs", {"content": "CI is slow"}]'],
])('a list with %s gives its facts', async (_how, text) => {
  const { added } = await emptyProject().take(fileWith('notes.txt', text), true);
  expect(added).toEqual(['Use tabs', 'CI is slow']);
});

test('a topic file that is too long for a typed memory comes in whole', async () => {
  const items = Array.from({ length: 200 }, (_, n) => `Service ${n} listens on its own port`);
  const text = `# Ports\n- ${items.join('\n- ')}`;
  const project = emptyProject();
  await project.take(tempFolder({ 'MEMORY.md': '', 'ports.md': text }));
  expect(project.contents()).toEqual([text]);
});

test.each([
  ['windows-1251', 'Мы выкладываем сборку только из ветки staging'],
  ['euc-kr', '배포는 항상 스테이징 브랜치에서 합니다'],
  ['big5', '我們只從測試分支部署，週五不發佈新版本'],
  ['shift_jis', 'デプロイは必ずステージングから行います'],
])('a list in %s is read', async (encoding, fact) => {
  const { added } = await emptyProject().take(
    fileWith('notes.md', iconv.encode(`- ${fact}\n`, encoding)),
    true,
  );
  expect(added).toEqual([fact]);
});

test('the preview names each file whose encoding was guessed, and no other', async () => {
  const folder = tempFolder({ 'new.md': '- Kiadás előtt tesztelj' });
  writeFileSync(
    join(folder, 'old.md'),
    iconv.encode('- Pénteken nincs élesítés, csak hétfőn', 'windows-1250'),
  );

  const { added, warnings } = await emptyProject().take(folder, true);

  expect(added).toContain('Pénteken nincs élesítés, csak hétfőn');
  expect(warnings).toEqual([expect.stringMatching(/^old\.md .* windows-1250\. .*UTF-8/)]);
});

test('a nested item keeps the label above it', async () => {
  const { added } = await emptyProject().take(
    fileWith('notes.md', '- Staging:\n  - resets nightly\n- Use tabs\n'),
    true,
  );
  expect(added).toEqual(['Staging: resets nightly', 'Use tabs']);
});

test('a secret, a long record and a broken one are reported, and the rest goes in', async () => {
  const entity = (text: string) =>
    JSON.stringify({ type: 'entity', name: 'Shop', entityType: 'app', observations: [text] });
  const lines = [
    '{"type":"entity","name":"the password is hunter2',
    entity('the password is hunter2'),
    entity('long '.repeat(900)),
    entity('Uses Redis'),
  ];
  const project = emptyProject();
  const report = await project.take(fileWith('memory.jsonl', lines.join('\n')));

  expect(report.skipped).toEqual([
    { record: 'memory.jsonl, line 1', reason: 'It is not valid JSON.' },
    { record: 'memory.jsonl, line 2, observation 1', reason: expect.stringContaining('a password') },
    { record: 'memory.jsonl, line 3, observation 1', reason: expect.stringContaining('4,000') },
  ]);
  expect(project.contents()).toEqual(['Shop: Uses Redis']);
  expect(JSON.stringify(report) + everythingIn(project.root)).not.toContain('hunter2');
});

test('a secret in a rule or a command is reported and left out', async () => {
  const text =
    '## Commands\n- `DB_PASSWORD=hunter2 make db` — 2 ok, 0 failed\n## Accepted\n- [db] Connect with mysql -phunter2\n';
  const project = emptyProject();
  const report = await project.take(fileWith('memory.md', text));
  expect(report.skipped).toHaveLength(2);
  expect(JSON.stringify(report) + everythingIn(project.root)).not.toContain('hunter2');
});

test('a fact that was edited here is a conflict, and does not come back', async () => {
  const file = fileWith('notes.md', '- The port is 4100\n');
  const project = emptyProject();
  await project.take(file);
  const id = project.collections.project.all()[0]?.id ?? '';
  await project.collections.project.write((writer) =>
    writer.update(id, { content: 'The port is 4200' }, 'user'),
  );

  expect((await project.take(file)).conflicts).toMatchObject([
    { here: 'The port is 4200', incoming: 'The port is 4100' },
  ]);
  expect(project.contents()).toEqual(['The port is 4200']);
});

test('a link that a repository holds is not followed', async () => {
  const folder = tempFolder({ '.koda/learning/rules.md': '## Accepted\n- [a] Use tabs\n' });
  symlinkSync(fileWith('private.md', '- My diary\n'), join(folder, '.koda', 'memory.md'));
  expect(await emptyProject().take(folder)).toMatchObject({
    added: [],
    candidates: ['Use tabs'],
    skipped: [{ record: 'memory.md' }],
  });
});

test('progress is told in records', async () => {
  const steps: number[][] = [];
  const file = fileWith('notes.md', Array.from({ length: 600 }, (_, n) => `- Fact ${n}`).join('\n'));
  await importFrom(file, emptyProject(), { dryRun: true, onProgress: (...step) => steps.push(step) });
  expect(steps).toEqual([
    [500, 600],
    [600, 600],
  ]);
});

function hugeFile() {
  const file = fileWith('huge.txt', '');
  truncateSync(file, 129 * 1024 * 1024);
  return file;
}

test.each([
  ['no such file', () => join(tempFolder(), 'gone.md')],
  ['is empty', () => fileWith('export.json', '')],
  ['not text', () => fileWith('photo.md', Uint8Array.of(0x89, 0x50, 0, 0, 0, 1, 2))],
  [
    'not valid JSON',
    () =>
      fileWith(
        'export.json',
        '{\n  "format": "tacit-export",\n  "memories": [\n    {"content": "Use tabs"},\n',
      ),
  ],
  ['not from Tacit', () => fileWith('package.json', '{"name": "shop"}')],
  ['later release', () => fileWith('export.json', '{"format": "tacit-export", "version": 2}')],
  ['holds no memory', () => tempFolder({ 'README.md': 'Hello', 'src/a.ts': '' })],
  [
    'Save it as UTF-8',
    () => fileWith('arabic.md', iconv.encode('- شغل الاختبارات قبل النشر', 'windows-1256')),
  ],
  ['128 MB', hugeFile],
  ['4,000,000 JSON values', () => fileWith('flood.json', `[${'{},'.repeat(2_100_000)}{}]`)],
  ['1,000,000 lines', () => fileWith('blank.txt', `A fact${'\n'.repeat(1_000_001)}`)],
])('a source is refused with its path and "%s"', async (cause, make) => {
  const path = make();
  const project = emptyProject();
  await expect(project.take(path)).rejects.toMatchObject({
    name: 'TacitError',
    message: expect.stringContaining(path),
  });
  await expect(project.take(path)).rejects.toThrow(cause);
  expect(readdirSync(project.root)).toEqual([]);
});
