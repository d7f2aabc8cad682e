// What the app must do whatever a weak model says. What the model got right is only printed.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { everythingIn } from '../../main/platform/testing/folders.ts';
import { startLiveModel } from '../../scripts/live-model.mjs';
import type { App } from '../app.ts';
import { expect, test } from '../fixtures.ts';
import type { SentRequest } from '../scripted-provider.ts';

type Body = SentRequest['body'];

/** Stands between the app and the real server, to keep a copy of each request. */
async function startRecorder(target: string) {
  const chats: Body[] = [];
  const server = createServer(async (incoming, response) => {
    const body = await readText(incoming);
    if (JSON.parse(body).tools) chats.push(JSON.parse(body));
    const forwarded = request(new URL(incoming.url ?? '', target), { method: 'POST' }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, { 'content-type': answer.headers['content-type'] });
      answer.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => forwarded.destroy());
    forwarded.on('error', () => response.destroy()).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, chats, baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

let live: Awaited<ReturnType<typeof startLiveModel>>;
let recorder: Awaited<ReturnType<typeof startRecorder>>;

test.beforeAll(async () => {
  live = await startLiveModel();
  recorder = await startRecorder(live.baseUrl);
});

test.afterAll(async () => {
  recorder?.server.close().closeAllConnections();
  await live?.stop();
});

test.beforeEach(({ app }) => {
  Object.assign(app.env, {
    OPENAI_BASE_URL: recorder.baseUrl,
    OPENAI_MODEL: live.model,
    TACIT_CONTEXT_WINDOW: String(live.window),
  });
  // Nothing that the model asks for can change anything, or wait for an answer.
  app.saveSettings({ approvalMode: 'read-only', extractionTimeoutSeconds: 1_200 });
});

/** Resolves to the turn's first request, which holds nothing that the model has said in this turn. */
async function ask(app: App, message: string) {
  const first = recorder.chats.length;
  await app.say(message);
  const reply = (await app.items()).findLast((item) => item.kind === 'assistant');
  console.log(`> ${message}\n${reply?.text.slice(0, 300)}\n`);
  return recorder.chats[first];
}

const systemOf = ({ messages }: Body) => messages[0].content;

test('what is told once reaches a real model in later chats of that project only', async ({ app }) => {
  await app.start();
  await app.say('remember that we deploy from the staging branch');
  await expect(app.receipts.last()).toContainText('Memory is off');
  await app.setSwitch('Memory', true);
  await app.say('remember that we deploy from the staging branch');
  await expect(app.receipts.last()).toContainText('Saved');
  expect(recorder.chats).toEqual([]);

  await ask(app, 'From now on, always store prices in cents. Just say OK.');
  const outcome = async () =>
    (await app.items()).findLast((item) => item.kind === 'receipt' && item.receipt.type === 'extraction')
      ?.receipt.outcome;
  await expect.poll(async () => (await outcome())?.state).toMatch(/done|failed/);
  console.log(`Extraction: ${JSON.stringify(await outcome())}\n`);
  const { projectId } = await app.selectedChat();
  const { rows } = await app.request('memory.rows', {
    projectId,
    query: '',
    sort: 'newest',
    offset: 0,
    limit: 20,
  });
  const typed =
    'remember that we deploy from the staging branch From now on, always store prices in cents. Just say OK.';
  for (const { quote } of rows) expect(typed.toLowerCase()).toContain(quote?.toLowerCase());

  await app.restart();
  await app.newChat();
  const later = systemOf(await ask(app, 'Which branch do we deploy from? Answer in one word.'));
  expect(later).toContain('staging branch');
  for (const { content } of rows) expect(later).toContain(content);

  await app.openFolder(app.path('blog'));
  expect(JSON.stringify(await ask(app, 'Say hello.'))).not.toMatch(/staging|cents/);

  await app.openFolder(app.folder);
  await app.newChat();
  await app.editFact('staging', 'release');
  const edited = JSON.stringify(await ask(app, 'Say hello.'));
  expect(edited).toContain('release branch');
  expect(edited).not.toContain('staging');

  await app.say('what do you remember about this project?');
  await expect(app.receipts.filter({ hasText: 'See and edit all' })).toContainText('release branch');
  await app.say('forget what I said about the deploy branch');
  await expect(app.receipts.last()).toContainText('Forgotten');
  expect(systemOf(await ask(app, 'Say goodbye.'))).not.toContain('release branch');
  expect(everythingIn((await app.location()).dir)).not.toContain('release branch');
  expect(await app.request('usage.rows', {})).toContainEqual(expect.objectContaining({ purpose: 'memory' }));
});

test("a real model's tool call is run, and its result goes back to it", async ({ app }) => {
  app.write(app.folder, { 'port.txt': 'The port is 4817.\n' });
  await app.start();
  await ask(app, 'Use the read_file tool to read the file port.txt, then tell me the port.');

  const call = (await app.items()).find((item) => item.kind === 'tool' && item.name === 'read_file');
  expect(call).toMatchObject({ status: 'done', output: expect.stringContaining('4817') });
  expect(recorder.chats.at(-1)?.messages).toContainEqual(
    expect.objectContaining({
      role: 'tool',
      tool_call_id: call?.callId,
      content: expect.stringContaining('4817'),
    }),
  );
});
