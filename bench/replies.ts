// What ten times as long a reply costs in the terminal, in the window and in the chat's file.
import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { App } from '../e2e/app.ts';
import { type Reply, startProvider } from '../e2e/scripted-provider.ts';
import { distPath } from '../main/platform/dist-path.ts';
import { median, timed } from './speed/timing.ts';

const [SHORT, LONG] = [20_000, 200_000];
const ROUNDS = 5;
const TARGET = 12;
const WORDS = ['The ', 'cart', ' **adds**', ' up', ' `its`', ' rows', '.', ' It', ' is', ' done', '.\n\n'];

/** Watched in the page, since Playwright's own polling slows down the longer it waits. */
const FINISHED = `new Promise((done) => {
  const look = () => (document.querySelector('.reply[aria-busy=false]') ? done() : requestAnimationFrame(look));
  look();
})`;

/** One token an event, as a server sends them, and as fast as they are read. */
function replyOf(tokens: number): Reply {
  const event = (content: string, finish: string | null): string =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason: finish }] })}\n\n`;
  const events = Array.from({ length: tokens }, (_, n) => event(WORDS[n % WORDS.length] ?? '', null));
  return { chunks: [events.join(''), event('', 'stop')] };
}

const app = new App();
const provider = await startProvider();
Object.assign(app.env, provider.env, { TACIT_CONTEXT_WINDOW: '1000000' });

function inTerminal(): Promise<number> {
  const options = { cwd: app.folder, env: app.env, maxBuffer: 2 ** 24 };
  return timed(() => promisify(execFile)(process.execPath, [distPath('cli.js'), 'ask', 'Go on'], options));
}

async function inWindow(): Promise<number> {
  await app.newChat();
  await app.composer.fill('Go on');
  return timed(async () => {
    await app.composer.press('Enter');
    await app.page.evaluate(FINISHED);
  });
}

async function inFile(): Promise<number> {
  await inWindow();
  const { id } = await app.selectedChat();
  const [project = ''] = readdirSync(join(app.dataDir, 'projects'));
  return statSync(join(app.dataDir, 'projects', project, id, 'items.jsonl')).size;
}

/** What a reply of one token costs is taken off, since a fixed cost would flatter the ratio. */
async function compare(name: string, unit: string, measure: () => Promise<number>): Promise<void> {
  const costs = new Map([1, SHORT, LONG].map((tokens) => [tokens, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [tokens, values] of costs) {
      provider.chat.reply(replyOf(tokens));
      values.push(await measure());
    }
  }
  const [fixed = 0, short = 0, long = 0] = [...costs.values()].map(median);
  const ratio = (long - fixed) / (short - fixed);
  console.log(
    `| ${name} | ${(short - fixed).toFixed(0)} ${unit} | ${(long - fixed).toFixed(0)} ${unit} | ${ratio.toFixed(1)} |`,
  );
  if (ratio > TARGET) process.exitCode = 1;
}

try {
  console.log(`| Where | ${SHORT} tokens | ${LONG} tokens | Ratio (at most ${TARGET}) |\n|---|---|---|---|`);
  await compare('Terminal', 'ms', inTerminal);
  await app.start();
  await compare('Window', 'ms', inWindow);
  await compare("The chat's file", 'bytes', inFile);
} finally {
  await app.quit();
  await provider.close();
  app.remove();
}
