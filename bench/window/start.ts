import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { App, sandboxFlags } from '../../e2e/app.ts';
import { median, timed } from '../speed/timing.ts';

const ROUNDS = 11;

async function timeToComposer(app: App, args: string[]): Promise<number> {
  const hook = ['--require', join(import.meta.dirname, 'report-composer.cjs')];
  const child = spawn(app.command().electron, [...hook, ...args], {
    env: app.env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const time = await timed(() => once(child.stdout, 'data'));
  await exited;
  return time;
}

/** From the process's start to a painted composer, for Tacit and an empty window by turns. */
export async function measureStart(): Promise<{ tacit: number; empty: number }> {
  const app = new App();
  app.saveSettings({ memory: true, learning: true });
  const emptyApp = [
    ...sandboxFlags,
    join(import.meta.dirname, 'empty-app.cjs'),
    `--user-data-dir=${app.path('empty')}`,
  ];
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({
      empty: await timeToComposer(app, emptyApp),
      tacit: await timeToComposer(app, app.command(app.folder).args),
    });
  }
  app.remove();
  return { tacit: median(rounds.map(({ tacit }) => tacit)), empty: median(rounds.map(({ empty }) => empty)) };
}
