import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { callTool, httpError, memoryChanges, startProvider } from '../../../e2e/scripted-provider.ts';
import { png } from '../../agent/testing/images.ts';
import { everythingIn, writeFiles } from '../../platform/testing/folders.ts';
import { commandIn } from '../testing/command.ts';

const SAID = 'by the way, the dev port is 4100';
const FACT = 'The dev port is 4100';
const KEEP_IT = memoryChanges({
  action: 'add',
  type: 'project',
  title: 'Dev port',
  content: FACT,
  quote: 'the dev port is 4100',
});

function terminal() {
  const command = commandIn();
  return {
    ...command,
    chat: (lines, ...flags) => command.run(['chat', ...flags], lines.join('\n')),
    contents: async () => (await command.json('list')).map(({ content }) => content),
  };
}

async function connected(options = {}) {
  const provider = await startProvider(options);
  onTestFinished(() => provider.close());
  const command = terminal();
  Object.assign(command.env, provider.env);
  return { ...command, provider };
}

describe('tacit ask', () => {
  test('a mentioned image is sent, and one that is too large is named', async () => {
    const { tacit, provider, folder } = await connected();
    writeFiles(folder, { 'shot.png': png(), 'wide.png': png(8_001, 1) });
    const { err } = await tacit('ask', 'Compare @shot.png with @wide.png');
    expect(provider.chat.last().images).toEqual([png().toString('base64')]);
    expect(err).toContain('Not attached: wide.png is larger than models take');
  });

  test('a request with a task reaches the model whole, also with memory off', async () => {
    const { tacit, provider } = await connected();
    const message = 'Keep in mind that qty can be zero. Fix total().';
    expect((await tacit('ask', message)).out).toContain('OK.');
    expect(provider.chat.last().text).toContain(message);
  });

  test('"forget the migrations" goes to the model, and says how to erase the memory that matches', async () => {
    const { tacit, contents } = await connected();
    await tacit('remember', 'Never edit old migrations');
    const { out, err } = await tacit('ask', '--memory', 'Forget the migrations.');
    expect(out + err).toMatch(/\/forget and its id.*Never edit old migrations/s);
    expect(out).toContain('OK.');
    expect(await contents()).toHaveLength(1);
  });

  test('the words of a turn that failed are heard before it exits', async () => {
    const { tacit, provider, contents } = await connected();
    provider.chat.reply(httpError(400, 'Bad request'));
    provider.extraction.reply(KEEP_IT);
    expect((await tacit('ask', '--memory', SAID)).code).toBe(1);
    expect(await contents()).toEqual([FACT]);
  });

  test('has memory off by default: nothing is sent, extracted or created', async () => {
    const { tacit, provider, root } = await connected();
    expect(await tacit('ask', SAID)).toEqual({ out: 'OK.\n', err: '', code: 0 });
    expect((await tacit('ask', 'remember that we deploy from staging')).out).toContain('Memory is off');
    expect(readdirSync(root)).toEqual([]);
    expect(provider.requests).toHaveLength(1);
  });

  test.each([
    ['is good', []],
    ['is a 429', [httpError(429, 'Slow down')]],
    ['is half an object', ['{"memory_changes": [{"action": "ad']],
  ])('--memory waits for extraction when its first reply %s', async (_, first) => {
    const { tacit, provider, contents } = await connected();
    provider.extraction.reply(...first, KEEP_IT);
    const { out, err, code } = await tacit('ask', '--memory', '--json', SAID);

    expect([JSON.parse(out), code]).toEqual([{ reply: 'OK.' }, 0]);
    expect(err).toContain(`Saved: ${FACT}`);
    expect(await contents()).toEqual([FACT]);
  });

  test('a turn that an earlier run left in the queue is taken up, but only with --memory', async () => {
    const { tacit, start, provider, contents } = await connected();
    const held = provider.extraction.hold(KEEP_IT);
    const earlier = start(['ask', '--memory', SAID]);
    await held.arrived;
    earlier.kill('SIGKILL');
    await once(earlier, 'close');

    provider.extraction.reply(KEEP_IT);
    await tacit('ask', 'hello');
    expect(provider.extraction.requests).toHaveLength(1);
    expect((await tacit('ask', '--memory', 'what do you remember?')).err).toContain(`Saved: ${FACT}`);
    expect(await contents()).toEqual([FACT]);
  });

  test('edits need --yes, which does not reach outside the project', async () => {
    const { tacit, provider, folder, root } = await connected();
    const write = (path) => callTool('write_file', { path, content: 'hello' });
    provider.chat.reply(write('a.txt'));
    expect((await tacit('ask', 'write it')).err).toContain('--yes');
    expect(readdirSync(folder)).toEqual([]);

    provider.chat.reply(write('a.txt'), write(join(root, 'b.txt')));
    await tacit('ask', '--yes', 'write both');
    expect([readdirSync(folder), readdirSync(root)]).toEqual([['a.txt'], []]);
  });

  test('--mode sets what runs unasked, and --yes does not cover the web', async () => {
    const { tacit, provider, folder } = await connected();
    const calls = async (...flags) => {
      provider.chat.reply(
        callTool('run_command', { command: 'echo hi' }),
        callTool('run_command', { command: 'node --version' }),
        callTool('write_file', { path: `${flags.join('')}.txt`, content: '' }),
        callTool('fetch_url', { url: `${provider.baseUrl}/models` }),
      );
      const { err } = await tacit('ask', ...flags, 'work');
      return [...err.matchAll(/^· (\w+_\w+) .*\(denied\)$/gm)].map(([, name]) => name);
    };

    expect(await calls('--mode', 'read-only', '--yes')).toEqual(['run_command', 'write_file', 'fetch_url']);
    expect(readdirSync(folder)).toEqual([]);
    expect(await calls('--mode', 'accept-edits')).toEqual(['run_command', 'fetch_url']);
    expect(await calls('--yes')).toEqual(['fetch_url']);
    expect(await calls('--mode', 'auto')).toEqual([]);
    expect((await tacit('ask', '--mode', 'all', 'work')).err).toContain('read-only, ask, accept-edits, auto');
  });

  test('a plan is printed with its ticks', async () => {
    const { tacit, provider } = await connected();
    const steps = [{ step: 'Read', status: 'completed' }, { step: 'Fix' }];
    provider.chat.reply(callTool('update_plan', { steps }));
    expect((await tacit('ask', 'work')).err).toContain('Plan, 1 of 2 done\n  [x] Read\n  [ ] Fix');
  });

  test('--learn observes, and mines candidates that /learn lists', async () => {
    const { tacit, provider, root } = await connected();
    provider.chat.reply(...Array(3).fill(callTool('run_command', { command: 'node --test' })));
    await tacit('ask', '--yes', '--learn', 'run the tests three times');

    expect((await tacit('ask', '--learn', '/learn')).out).toMatch(/1\. .*node --test/);
    expect((await tacit('ask', '/learn')).err).toContain('--learn');
    expect(everythingIn(root)).not.toContain('work-log.md');
  });

  test('with no model it handles memory, says so, and exits 0', async () => {
    const { tacit } = terminal();
    expect(await tacit('ask', '--memory', 'remember that we deploy from staging')).toMatchObject({
      out: expect.stringContaining('Saved'),
      err: expect.stringContaining('No model'),
      code: 0,
    });
    expect(await tacit('ask', '--memory', 'where do we deploy from?')).toMatchObject({
      out: expect.stringMatching(/No model.*staging/s),
      code: 0,
    });
  });

  test('a wrong key exits 1, with neither the key nor a stack trace', async () => {
    const { tacit, env } = await connected({ key: 'the-right-key' });
    env.OPENAI_API_KEY = 'the-wrong-key';
    const { out, err, code } = await tacit('ask', 'hello');

    expect([out, code]).toEqual(['', 1]);
    expect(err).toMatch(/key/);
    expect(err).not.toMatch(/the-wrong-key|\n\s+at /);
  });
});

describe('tacit chat', () => {
  test('/memory on is the switch, and --json gives a line for each turn', async () => {
    const { chat, provider } = await connected();
    const save = 'remember that we deploy from staging';
    const { out, code } = await chat([save, '/memory on', save, '', 'where do we deploy from?'], '--json');

    const lines = out.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).reply)).toEqual([
      expect.stringContaining('Memory is off'),
      '',
      expect.stringContaining('Saved'),
      'OK.',
    ]);
    expect([provider.chat.last().text.includes('staging'), code]).toEqual([true, 0]);
  });

  test('a memory file that cannot be read is named, once', async () => {
    const { chat, tacit } = terminal();
    writeFiles((await tacit('path')).out.trim(), { 'broken.md': '\0\0' });

    expect((await chat(['hello', 'and again'], '--memory')).err.match(/broken\.md/g)).toHaveLength(1);
  });

  test('"forget everything" waits for a yes', async () => {
    const { chat, contents } = terminal();
    await chat(['/remember We deploy from staging', 'forget everything', 'no'], '--memory');
    expect(await contents()).toHaveLength(1);

    await chat(['forget everything', 'yes'], '--memory');
    expect(await contents()).toEqual([]);
  });

  test('the /forget that a hint offers erases just that memory', async () => {
    const { chat, contents } = terminal();
    const facts = ['We deploy from the staging branch', 'We deploy from the staging branch on Fridays'];
    const { out } = await chat(
      facts.map((fact) => `/remember ${fact}`),
      '--memory',
    );
    await chat([out.match(/\/forget \S+/)[0]], '--memory');

    expect(await contents()).toEqual([facts[1]]);
  });

  test('facts that only the history holds are offered, and go by their id', async () => {
    const { chat, json, root } = terminal();
    for (const fact of ['Builds run on walrus', 'Backups go to walrus']) {
      rmSync((await json('remember', fact)).memory.file);
    }
    const { out } = await chat(['forget what I said about walrus'], '--memory');
    const [, id] = out.match(/Builds run on walrus \((history:\S+)\)/);

    expect((await chat([`/forget ${id}`], '--memory')).out).toBe('Forgotten: Builds run on walrus\n');
    await chat(['/forget walrus'], '--memory');
    expect(everythingIn(root)).not.toContain('walrus');
  });

  test.skipIf(process.platform === 'win32')(
    'SIGTERM ends a running command, and no more lines run',
    async () => {
      const { start, provider, folder, contents } = await connected();
      provider.chat.reply(callTool('run_command', { command: 'echo $$ > pid; exec sleep 300' }));
      const child = start(['chat', '--yes', '--memory']);
      child.stdin.end('wait a while\n/remember This line comes too late\n');
      const pidFile = join(folder, 'pid');
      await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toMatch(/\d\n/);
      child.kill('SIGTERM');

      expect(await once(child, 'close')).toEqual([143, null]);
      expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow('ESRCH');
      expect(await contents()).toEqual([]);
    },
  );
});
