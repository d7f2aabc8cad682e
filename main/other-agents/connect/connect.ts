import { dirname } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { AGENT_IDS, type AgentId, type SettingsChange } from '../../../shared/other-agents.ts';
import { connectModel } from '../../model/client.ts';
import type { Connection } from '../../model/types.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { expireSessions } from '../hook/session.ts';
import { readRecord, removeRecord, type SavingChoice, writeRecord } from '../records.ts';
import { AGENTS, type Place } from './agents.ts';
import { hooks } from './entries.ts';
import { findProgram, launchOf } from './launch.ts';
import { applyEdit, type FileEdit, planEdit } from './settings-file.ts';
import { describeSaving } from './status.ts';

/** Nothing is written before `apply`, which changes every file or none. */
export interface Plan {
  change: SettingsChange;
  apply(): Promise<void>;
}

/** Without a connection, the on-device rules save. */
export function savingChoice(
  connection: Connection | undefined,
  saveMode: SavingChoice['saveMode'],
): SavingChoice {
  if (!connection) return { saveMode };
  const { name, provider } = connectModel(connection);
  return {
    saveMode,
    model: { name, provider, protocol: connection.protocol, hasKey: Boolean(connection.key) },
  };
}

export async function planConnect(agent: AgentId, place: Place, saving: SavingChoice): Promise<Plan> {
  const { env, root } = place;
  const program = await findProgram(env);
  const launch = launchOf(agent, program, env.ZCODE_STORAGE_DIR?.trim() ? dirname(root) : undefined);
  const paths = AGENTS[agent].paths(place);
  const known = await readRecord(root, agent);
  const isMoved = known && known.hooks.path !== paths.hooks;
  const kept = isMoved ? undefined : known;
  const forHooks = await planEdit(kept?.hooks ?? { path: paths.hooks }, hooks, launch);
  const forServer = await planEdit(kept?.server ?? { path: paths.server }, AGENTS[agent].server, launch);
  // One record names one set of files, so entries in a folder that the agent used before are taken out.
  const edits = [...(isMoved ? await removals(agent, place) : []), forHooks, forServer];
  return planOf(edits, [describeSaving(saving), AGENTS[agent].nextStep], () =>
    writeRecord(root, agent, { ...saving, program, hooks: forHooks.file, server: forServer.file }),
  );
}

export async function planDisconnect(agent: AgentId, place: Place): Promise<Plan> {
  const notes = ['Your memories stay.'];
  return planOf(await removals(agent, place), notes, async () => {
    removeRecord(place.root, agent);
    const others = await Promise.all(AGENT_IDS.map((other) => readRecord(place.root, other)));
    // No hook is left to expire them. A store that refuses this must not keep the agent connected.
    if (!others.some(Boolean)) await expireSessions(place.root, 0).catch(() => undefined);
  });
}

async function removals(agent: AgentId, place: Place): Promise<FileEdit[]> {
  const paths = AGENTS[agent].paths(place);
  const known = await readRecord(place.root, agent);
  return [
    await planEdit(known?.hooks ?? { path: paths.hooks }, hooks),
    await planEdit(known?.server ?? { path: paths.server }, AGENTS[agent].server),
  ];
}

function planOf(edits: FileEdit[], notes: string[], record: () => Promise<void>): Plan {
  const changed = edits.filter(({ before, after }) => before !== after);
  const files = changed.map(({ file: { path }, before, after }) => {
    const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
    const diff = createTwoFilesPatch(path, path, before ?? '', after ?? '', undefined, undefined, options);
    return { file: path, diff: redactSecrets(diff) };
  });
  async function apply(): Promise<void> {
    const made: FileEdit[] = [];
    try {
      for (const edit of changed) {
        await applyEdit(edit);
        made.unshift(edit);
      }
      await record();
    } catch (error) {
      for (const { file, before, after } of made) await applyEdit({ file, before: after, after: before });
      throw error;
    }
  }
  return { change: { files, notes }, apply };
}
