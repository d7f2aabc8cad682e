// The app against a real server, in each protocol, or in the one that TACIT_PROTOCOL names. The model is weak, so
// it has only to call a tool and extract in the right form. How well it answers is printed, and not checked.
import { everythingIn } from '../../main/platform/testing/folders.ts';
import { type LiveModel, startLiveModel } from '../../scripts/live-model.mjs';
import { PROTOCOLS, type Protocol } from '../../shared/presets.ts';
import type { Profile } from '../../shared/settings.ts';
import type { App } from '../app.ts';
import { expect, test } from '../fixtures.ts';
import { type Recorder, startRecorder } from './recorder.ts';

const chosen = process.env.TACIT_PROTOCOL;
const protocols = PROTOCOLS.filter((protocol) => !chosen || protocol === chosen);
if (protocols.length === 0)
  throw new Error(`TACIT_PROTOCOL is "${chosen}". Set it to one of ${PROTOCOLS.join(', ')}, or unset it.`);

// Questions, because the model answers an order such as "Say hello" with a call to a tool that does not exist.
const WHICH_BRANCH = 'Which branch do we deploy from? Do not call a function. Answer in one word.';
const SUM = 'What is two plus two? Do not call a function. Answer in one word.';

/** The app's words for a fault of the model's own. Any other notice is a fault between the app and the server. */
const WEAK_MODEL = /sent an empty reply|is in a loop/;

let live: LiveModel;
let recorder: Recorder;

test.beforeAll(async () => {
  live = await startLiveModel();
});

test.afterAll(() => live?.stop());

test.beforeEach(async ({ app }) => {
  recorder = await startRecorder(live.baseUrl);
  // Nothing that the model asks for can change anything, or wait for an answer.
  app.saveSettings({ approvalMode: 'read-only', extractionTimeoutSeconds: 1_200 });
});

test.afterEach(() => {
  recorder.close();
  // The app would hide a refusal, by sending the request again corrected.
  expect(recorder.refusals).toEqual([]);
});

function connect(app: App, protocol: Protocol) {
  Object.assign(app.env, {
    OPENAI_BASE_URL: recorder.baseUrl,
    OPENAI_MODEL: live.model,
    TACIT_PROTOCOL: protocol,
  });
}

const chats = () => recorder.requests.filter(({ tools }) => tools.length > 0);

/** Resolves to the turn's first request, which holds nothing that the model has said in this turn. */
async function ask(app: App, message: string) {
  const first = chats().length;
  await app.say(message);
  const items = await app.items();
  expect(items.filter((item) => item.kind === 'notice' && !WEAK_MODEL.test(item.text))).toEqual([]);
  console.log(`> ${message}\n${items.findLast((item) => item.kind === 'assistant')?.text.slice(0, 300)}\n`);
  return chats()[first];
}

/** Resolves to the call, once its result has gone back to the model. */
async function readPort(app: App) {
  app.write(app.folder, { 'port.txt': 'The port is 4817.\n' });
  await ask(app, 'Use the read_file tool to read the file port.txt, then tell me the port.');
  const call = (await app.items()).find((item) => item.kind === 'tool' && item.name === 'read_file');
  expect(call).toMatchObject({ status: 'done', output: expect.stringContaining('4817') });
  return call;
}

/** The ids of the calls whose results the last request held. */
const answeredCalls = () =>
  chats()
    .at(-1)
    ?.blocks.filter((block) => JSON.stringify(block).includes('The port is 4817'))
    .map((block) => block.tool_call_id ?? block.call_id ?? block.tool_use_id);

// These come first, because their one tool would push the chat's tools out of the server's cache.
for (const protocol of protocols) {
  test(`${protocol}: Test makes a tool round trip, and learns the server's window`, async ({ app }) => {
    await app.start();
    const { model } = live;
    const { baseUrl } = recorder;
    const profile: Profile = {
      id: 'live',
      name: 'Live',
      preset: 'ollama',
      baseUrl,
      model,
      protocol,
      window: 4_000,
    };

    expect(await app.request('profile.models', { profile })).toContainEqual(expect.stringContaining(model));
    expect(await app.request('profile.test', { profile })).toEqual({
      message: `Connected: ${model} called a tool and read its result.`,
      window: live.window,
    });
    expect(recorder.requests.map((request) => request.protocol)).toEqual([protocol, protocol, protocol]);
  });
}

for (const protocol of protocols) {
  test(`${protocol}: a real model's tool call is run, and its result goes back to it`, async ({ app }) => {
    connect(app, protocol);
    await app.start();
    const call = await readPort(app);

    expect(chats().at(-1)?.protocol).toBe(protocol);
    expect(answeredCalls()).toContain(call?.callId);
    expect((await app.selectedChat()).context?.window).toBe(live.window);
    expect(await app.request('usage.rows', {})).toMatchObject([{ purpose: 'chat', unreported: 0 }]);
  });
}

test('a chat goes on through a change of protocol, with its call and result', async ({ app }) => {
  test.skip(Boolean(chosen), 'It needs every protocol.');
  connect(app, 'anthropic');
  await app.start();
  const call = await readPort(app);

  for (const protocol of ['responses', 'chat', 'anthropic'] as const) {
    connect(app, protocol);
    await app.restart();
    expect((await ask(app, 'Say the port again. Answer with only the number.')).protocol).toBe(protocol);
    expect(answeredCalls()).toContain(call?.callId);
  }
});

for (const protocol of protocols) {
  test(`${protocol}: what is told once reaches a real model in later chats of that project only`, async ({
    app,
  }) => {
    connect(app, protocol);
    await app.start();
    await app.say('remember that we deploy from the staging branch');
    await expect(app.receipts.last()).toContainText('Memory is off');
    await app.setSwitch('Memory', true);
    await app.say('remember that we deploy from the staging branch');
    await expect(app.receipts.last()).toContainText('Saved');
    expect(recorder.requests).toEqual([]);

    const inPassing = 'From now on, always store prices in cents. Is that clear? Answer in one word.';
    await ask(app, inPassing);
    const outcome = async () =>
      (await app.items()).findLast((item) => item.kind === 'receipt' && item.receipt.type === 'extraction')
        ?.receipt.outcome;
    await expect.poll(async () => (await outcome())?.state).toMatch(/done|failed/);
    console.log(`Extraction: ${JSON.stringify(await outcome())}\n`);
    expect(await outcome()).toMatchObject({ state: 'done' });
    const { projectId } = await app.selectedChat();
    const { rows } = await app.request('memory.rows', {
      projectId,
      query: '',
      sort: 'newest',
      offset: 0,
      limit: 20,
    });
    const typed = `remember that we deploy from the staging branch ${inPassing}`;
    for (const { quote } of rows) expect(typed.toLowerCase()).toContain(quote?.toLowerCase());
    // Extractions for two projects at once would take both of the server's caches, which costs minutes.
    await app.request('settings.change', { patch: { extractor: 'rules' } });

    await app.restart();
    await app.newChat();
    const later = await ask(app, WHICH_BRANCH);
    expect(later.system).toContain('staging branch');
    for (const { content } of rows) expect(later.system).toContain(content);

    await app.openFolder(app.path('blog'));
    expect((await ask(app, SUM)).text).not.toMatch(/staging|cents/);

    await app.openFolder(app.folder);
    await app.newChat();
    await app.editFact('staging', 'release');
    const edited = await ask(app, WHICH_BRANCH);
    expect(edited.text).toContain('release branch');
    expect(edited.text).not.toContain('staging');

    await app.say('what do you remember about this project?');
    await expect(app.receipts.filter({ hasText: 'See and edit all' })).toContainText('release branch');
    await app.say('forget what I said about the deploy branch');
    await expect(app.receipts.last()).toContainText('Forgotten');
    expect((await ask(app, SUM)).system).not.toContain('release branch');
    expect(everythingIn((await app.location()).dir)).not.toContain('release branch');
    expect(recorder.requests.filter((request) => request.protocol !== protocol)).toEqual([]);
    expect(await app.request('usage.rows', {})).toContainEqual(
      expect.objectContaining({ purpose: 'memory' }),
    );
  });
}
