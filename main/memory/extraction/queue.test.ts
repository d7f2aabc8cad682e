import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { everythingIn, tempFolder } from '../../platform/testing/folders.ts';
import { add, heldReply, openProject, replyOf, scriptedModel, update } from './testing/project.ts';

const FACT = 'We deploy on Tuesdays.';
const OTHER = 'The site supports Node 20.';
const DAY_MS = 86_400_000;

/** Real time goes on, so that locks still work, and a test can jump ahead of it. */
function useJumpingTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

async function inFlight(user = FACT, options: Parameters<typeof openProject>[0] = {}) {
  const held = heldReply();
  const project = openProject({ ...options, model: scriptedModel(held.reply) });
  await project.extraction.enqueue(project.turn(user, { turnId: 'first' }));
  await expect.poll(() => project.model.requests.length).toBe(1);
  return { ...project, release: held.release };
}

describe('cost', () => {
  test('ten turns, four of them pleasantries, make six requests and an idle hour makes none', async () => {
    useJumpingTimers();
    const project = openProject();
    const messages = [
      'ok',
      'thanks!',
      '好的，谢谢',
      'Great, thank you 🙏',
      ...[1, 2, 3, 4, 5, 6].map((n) => `Look at page ${n}`),
    ];
    for (const message of messages) await project.say(message);
    await vi.advanceTimersByTimeAsync(3_600_000);

    expect(project.model.requests.map(({ prompt }) => prompt.match(/page \d/g)?.join())).toEqual(
      [1, 2, 3, 4, 5, 6].map((n) => `page ${n}`),
    );
    expect(project.reports.map(({ state }) => state)).toEqual(Array(6).fill('done'));
  });

  test('skipped turns, resuming and discarding create nothing', async () => {
    const project = openProject();
    project.extraction.resume();
    expect(await project.say('ok')).toBe(false);
    await project.extraction.discard('chat');
    expect(await project.extraction.proposals()).toEqual([]);
    expect(existsSync(project.dir)).toBe(false);
  });

  test('an extractor that always fails is tried four times, and then the failure is shown', async () => {
    useJumpingTimers();
    const project = openProject({ model: scriptedModel(new Error('429 Too Many Requests')) });
    await project.say(FACT);
    for (let round = 0; round < 6; round++) {
      await vi.advanceTimersByTimeAsync(600_000);
      await project.extraction.idle();
    }
    expect(project.reports.map(({ state }) => state)).toEqual(['waiting', 'waiting', 'waiting', 'failed']);
    expect(project.reports.at(-1)).toMatchObject({ reason: '429 Too Many Requests' });
    expect(project.model.requests).toHaveLength(4);
    expect(await project.queued()).toEqual([]);
  });

  test('a chat goes first, however often, at no cost to the job', async () => {
    const project = await inFlight();
    for (let round = 1; round <= 6; round++) {
      await expect.poll(() => project.model.requests.length).toBe(round);
      const releases = [project.extraction.hold(), project.extraction.hold()];
      expect(project.model.requests.at(-1)?.signal.aborted).toBe(true);
      releases[0]?.();
      releases[0]?.();
      await project.extraction.idle();
      expect(project.model.requests).toHaveLength(round);
      releases[1]?.();
    }
    project.release(replyOf(add(FACT)));
    await project.extraction.idle();
    expect(await project.contents()).toEqual([FACT]);
    expect(project.reports).toMatchObject([
      { state: 'done', turnId: 'first', changes: [{ action: 'saved' }] },
    ]);
  });

  test('a request ends at the timeout that is set', async () => {
    const project = openProject({ model: scriptedModel(heldReply().reply) });
    project.settings.timeoutMs = 20;
    await project.say(FACT);
    expect(project.reports[0]).toMatchObject({
      state: 'waiting',
      reason: expect.stringContaining('did not answer'),
    });
    expect(project.model.requests[0]?.signal.aborted).toBe(true);
  });
});

describe('exactly once', () => {
  test('through a 429, half a reply and quits', async () => {
    const root = tempFolder();
    const model = scriptedModel(new Error('429'), replyOf(add(FACT)).slice(0, 60), replyOf(add(FACT)));
    const first = openProject({ root, model });
    await first.say(FACT);
    await first.extraction.close(0);
    for (let start = 0; start < 3; start++) {
      const { extraction } = openProject({ root, model });
      extraction.resume();
      await extraction.close(30_000);
    }
    expect(model.requests).toHaveLength(3);
    expect(await first.contents()).toEqual([FACT]);
    expect(await first.collection.history()).toHaveLength(1);
  });

  test('a job cut off by quitting runs at the next start, and not before it is resumed', async () => {
    const first = await inFlight();
    await first.extraction.close(10);
    first.release(replyOf(add(FACT)));
    await expect(first.say(OTHER)).rejects.toMatchObject({ code: 'closed' });

    const second = openProject({ root: first.root, model: scriptedModel(replyOf(add(FACT))) });
    second.extraction.hold()();
    await second.extraction.idle();
    expect(await second.contents()).toEqual([]);
    second.extraction.resume();
    await second.extraction.idle();
    expect(await second.contents()).toEqual([FACT]);
    expect(second.reports).toMatchObject([{ state: 'done', turnId: 'first' }]);
  });

  test.each([
    ['during the request', 1],
    ['between two writes', 0],
    ['before the job is removed', 0],
  ])('after kill -9 %s', async (point, requests) => {
    const root = tempFolder();
    const script = join(import.meta.dirname, 'testing', 'killed-worker.ts');
    expect(spawnSync(process.execPath, ['--import', 'tsx', script, root, point]).status).not.toBe(0);

    const project = openProject({ root, model: scriptedModel(replyOf(add(FACT), add(OTHER))) });
    project.extraction.resume();
    await project.extraction.idle();
    expect(await project.contents()).toEqual([OTHER, FACT]);
    expect(project.model.requests).toHaveLength(requests);
    expect(project.reports).toMatchObject([
      { turnId: 'cut-off', changes: [{ action: 'saved' }, { action: 'saved' }] },
    ]);
    expect(await project.queued()).toEqual([]);
  });

  test('a job that the first release left half written is finished, with no request', async () => {
    const project = openProject();
    const at = new Date().toISOString();
    const job = {
      exchange: { typed: FACT, pasted: '', assistant: 'Noted.', previous: '' },
      ...{ startedAt: at, provider: 'local', chatId: 'chat', turnId: 'old', askFirst: false },
      ...{ heldSecret: false, failures: 1, overtakenBy: [] },
      plan: { at, changes: [{ action: 'add', type: 'project', content: FACT, source: 'extracted' }] },
    };
    await project.collection.state.write('queue/20270301-1-abcd1234.json', JSON.stringify(job));
    project.extraction.resume();
    await project.extraction.idle();
    expect([await project.contents(), project.model.requests]).toEqual([[FACT], []]);
    expect(project.reports).toMatchObject([{ state: 'done', turnId: 'old' }]);
  });

  test('turns that wait behind a request are sent in the order that they were said', async () => {
    const project = await inFlight('Look at page 1');
    for (const page of [2, 3, 4]) await project.extraction.enqueue(project.turn(`Look at page ${page}`));
    project.release(replyOf());
    await project.extraction.idle();
    expect(project.model.requests.map(({ prompt }) => prompt.match(/page (\d)/)?.[1]).join('')).toBe('1234');
  });

  test('two processes take turns, and each hears of its own job', async () => {
    const first = await inFlight();
    const second = openProject({ root: first.root, model: scriptedModel(replyOf(add(OTHER))) });
    const claim = vi.spyOn(second.collection.state, 'claim');
    await second.extraction.enqueue(second.turn(OTHER, { turnId: 'second' }));
    await expect
      .poll(() => claim.mock.calls.filter(([role]) => role === 'extraction').length)
      .toBeGreaterThan(1);
    expect(second.model.requests).toEqual([]);

    first.release(replyOf(add(FACT)));
    await Promise.all([first.extraction.idle(), second.extraction.idle()]);
    expect(await first.contents()).toEqual([OTHER, FACT]);
    expect([first, second].map(({ reports }) => reports.map(({ turnId }) => turnId))).toEqual([
      ['first'],
      ['second'],
    ]);
  });

  test('a process takes over the job of one that has quit', async () => {
    useJumpingTimers();
    const first = await inFlight();
    const second = openProject({ root: first.root, model: scriptedModel(replyOf(add(FACT))) });
    second.extraction.resume();
    await second.extraction.idle();
    await first.extraction.close(0);
    await vi.advanceTimersByTimeAsync(60_000);
    await second.extraction.idle();
    expect(await second.contents()).toEqual([FACT]);
  });

  test('a turn that is tried again does not undo a later one', async () => {
    useJumpingTimers();
    const project = openProject({ model: scriptedModel(new Error('429')) });
    const port = await project.remember('The dev port is 4100');
    await project.say('The dev port is 4200 now');
    project.model.answer(
      replyOf(update(port, 'The dev port is 4300')),
      replyOf(update(port, 'The dev port is 4200')),
    );
    await project.say('Sorry, the dev port is 4300');
    await vi.advanceTimersByTimeAsync(10_000);
    await project.extraction.idle();
    expect(await project.queued()).toEqual([]);
    expect(await project.contents()).toEqual(['The dev port is 4300']);
  });

  test('on-device turns complete within close, even behind a model that hangs', async () => {
    const project = await inFlight('Look at the cart page');
    void project.extraction.enqueue(project.turn('I prefer pnpm.', { provider: undefined }));
    await project.extraction.close(0);
    expect(await project.contents()).toEqual(['I prefer pnpm.']);
  });

  test('a damaged job is reported and stops no other', async () => {
    const project = openProject({ model: scriptedModel(replyOf(add(FACT))) });
    await project.collection.state.write('queue/0.json', '{"exchange":');
    await project.say(FACT);
    expect(project.reports.map(({ state }) => state).sort()).toEqual(['done', 'failed']);
    expect(await project.queued()).toEqual([]);
  });

  test('a store from a newer release fails the job once, visibly', async () => {
    const project = await inFlight();
    writeFileSync(join(project.dir, '.tacit', 'format-version'), '99\n');
    project.release(replyOf(add(FACT)));
    await project.extraction.idle();
    project.extraction.resume();
    await project.extraction.idle();
    expect(project.reports).toMatchObject([{ state: 'failed', reason: expect.stringContaining('newer') }]);
  });
});

describe('privacy', () => {
  test('a turn waits for its own provider, blocks no other, and runs when that is back', async () => {
    const project = openProject();
    project.settings.providers = ['hosted'];
    await project.say(FACT);
    await project.say(OTHER, { provider: 'hosted' });
    expect(project.model.requests.map(({ prompt }) => prompt.includes(FACT))).toEqual([false]);
    expect(project.reports.map(({ state }) => state)).toEqual(['waiting', 'done']);

    project.settings.providers = ['local'];
    project.model.answer(replyOf(add(FACT)));
    project.extraction.resume();
    await project.extraction.idle();
    expect(await project.contents()).toEqual([FACT]);
  });

  test('a turn whose provider never returns expires visibly', async () => {
    const project = openProject();
    await project.say(FACT, { provider: 'gone' });
    project.settings.aheadMs = 8 * DAY_MS;
    project.extraction.resume();
    await project.extraction.idle();
    expect(project.reports.map(({ state }) => state)).toEqual(['waiting', 'failed']);
    expect(everythingIn(project.root)).not.toContain('Tuesdays');
  });

  test("pausing a chat drops its jobs, also the one in flight, and no other chat's", async () => {
    const project = await inFlight();
    await project.extraction.enqueue(project.turn('We ship on Fridays.'));
    await project.extraction.enqueue(project.turn(OTHER, { chatId: 'other' }));
    project.model.answer(replyOf(add(OTHER), add('We ship on Fridays.')));
    await project.extraction.discard('chat');
    project.release(replyOf(add(FACT)));
    await project.extraction.idle();
    expect(await project.contents()).toEqual([OTHER]);
    expect(project.model.requests).toHaveLength(2);
    expect(project.reports).toHaveLength(3);
    expect(everythingIn(project.root)).not.toMatch(/Tuesdays|Fridays/);
  });

  test('a turn that is dropped while it waits for its provider stops waiting', async () => {
    const project = openProject();
    await project.say(FACT, { provider: 'gone' });
    await project.extraction.discard('chat');
    await project.extraction.idle();
    expect(project.reports.map(({ state }) => state)).toEqual(['waiting', 'done']);
  });

  test.each([replyOf(add(FACT)), 'broken'])(
    'deleting the directory in mid-flight is final: %s',
    async (reply) => {
      const project = await inFlight();
      rmSync(project.dir, { recursive: true });
      project.release(reply);
      await project.extraction.close(30_000);
      expect(existsSync(project.dir)).toBe(false);
      expect(project.reports).toMatchObject([{ state: 'done', changes: [] }]);
    },
  );

  test("a project's fact lands in that project only", async () => {
    const first = await inFlight();
    const second = openProject({ root: first.root, name: 'second' });
    second.extraction.resume();
    first.release(replyOf(add(FACT)));
    await first.extraction.idle();
    expect([await first.contents(), await second.contents()]).toEqual([[FACT], []]);
  });

  test('a secret reaches neither the queue nor the request, its sentence is not saved, and the user is told', async () => {
    const project = await inFlight(
      `From now on connect with postgres://shop:hunter2-not-real@db.example.com/shop. ${FACT}`,
    );
    expect(everythingIn(project.root) + project.model.requests[0]?.prompt).not.toContain('hunter2');
    project.release(replyOf(add('Connect with postgres', 'from now on connect with postgres'), add(FACT)));
    await project.extraction.idle();
    expect(await project.contents()).toEqual([FACT]);
    expect(project.reports).toMatchObject([{ secretSkipped: true }]);
  });

  test("a key in a provider's error is not passed on", async () => {
    const key = `sk-${'aB3dE6gH9j'.repeat(4)}`;
    const project = openProject({ model: scriptedModel(new Error(`Incorrect API key: ${key}`)) });
    await project.say(FACT);
    expect(project.reports[0]).toMatchObject({ reason: expect.stringContaining('Incorrect API key') });
    expect(JSON.stringify(project.reports)).not.toContain(key);
  });
});
