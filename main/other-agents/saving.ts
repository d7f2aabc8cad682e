// Gets the turns that a hook queued to the model that was chosen for saving: by a worker, or by the open app.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { agentOf } from '../../shared/other-agents.ts';
import type { ExtractionHost } from '../memory/extraction/types.ts';
import { connectModel } from '../model/client.ts';
import { connectionFromEnv } from '../model/environment.ts';
import type { Model } from '../model/types.ts';
import { distPath } from '../platform/dist-path.ts';
import { tempFileOwner, writeAtomic } from '../platform/files.ts';
import { withEngine } from './engine.ts';
import type { HookCall } from './hook/types.ts';
import { agentsDir, noteOutcome, type SavingChoice } from './records.ts';

export const RULES_INSTEAD =
  "The model for saving was out of reach, so the on-device rules read a turn. Keep Tacit open, or give the agent's environment that model's OPENAI_BASE_URL and OPENAI_API_KEY.";

const waitingDir = (root: string): string => join(agentsDir(root), 'waiting');

/** The chosen model, if this environment names its server and has a key where one is needed. */
export function chosenModelIn(env: NodeJS.ProcessEnv, { model: chosen }: SavingChoice): Model | undefined {
  const connection = connectionFromEnv({
    ...env,
    OPENAI_MODEL: chosen?.name,
    TACIT_PROTOCOL: chosen?.protocol,
  });
  if (!connection || (chosen?.hasKey && !connection.key)) return undefined;
  const model = connectModel(connection);
  return model.provider === chosen?.provider ? model : undefined;
}

/** Starts a worker that outlives the hook, or else leaves word for the app. */
export async function handOver({ agent, saving, root, folder }: HookCall): Promise<void> {
  if (!chosenModelIn(process.env, saving))
    return writeAtomic(join(waitingDir(root), createHash('sha256').update(folder).digest('hex')), folder, {
      sync: false,
    });
  const args = [distPath('cli.cjs'), 'save-turns', agent, '--project', folder];
  spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => undefined)
    .unref();
}

/** The folders whose turns wait for the app. Each is given once. */
export function takeWaitingFolders(root: string): string[] {
  const names = existsSync(waitingDir(root)) ? readdirSync(waitingDir(root)) : [];
  return names.flatMap((name) => {
    if (tempFileOwner(name)) return [];
    const folder = readFileSync(join(waitingDir(root), name), 'utf8');
    rmSync(join(waitingDir(root), name));
    return folder;
  });
}

/** Gives each of a folder's queued turns one try, and notes how that went for the agent that it was said to. */
export async function saveQueuedTurns(
  folder: string,
  root: string,
  model: ExtractionHost['model'],
): Promise<void> {
  let notes = Promise.resolve();
  let fallback: string | undefined;
  const host: Partial<ExtractionHost> = {
    model,
    onRulesInstead() {
      fallback = RULES_INSTEAD;
    },
    report({ chatId }, outcome) {
      const agent = agentOf(chatId);
      const problem = outcome.state === 'done' ? fallback : `A turn is not saved yet. ${outcome.reason}`;
      if (agent) notes = notes.then(() => noteOutcome(root, agent, 'saving', problem));
    },
  };
  await withEngine({ folder, root }, host, async ({ extraction }) => {
    extraction.resume();
    await extraction.idle();
  });
  await notes;
}
