import { dirname } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { AGENT_IDS, type AgentId, type SettingsChange } from '../../../shared/other-agents.ts';
import { connectModel } from '../../model/client.ts';
import type { Connection } from '../../model/types.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { expireSessions } from '../hook/session.ts';
import { type AgentFiles, type AgentRecord, readRecord, removeRecord, writeRecord } from '../records.ts';
import { AGENTS, type Place } from './agents.ts';
import { hooks, type Launch } from './entries.ts';
import { findProgram, launchOf } from './launch.ts';
import { applyEdits, type FileEdit, planEdit } from './settings-file.ts';
import { describeSaving, switchedOff } from './status.ts';

/** Nothing is written before `apply`, which changes every file or none. */
export interface Plan {
  change: SettingsChange;
  apply(): Promise<void>;
}

/** Without a `connection` the on-device rules save. Without a `saveMode`, that of the last connecting stays. */
export async function planConnect(
  agent: AgentId,
  place: Place,
  { connection, saveMode }: { connection?: Connection; saveMode?: AgentRecord['saveMode'] },
): Promise<Plan> {
  const { env, root } = place;
  const program = await findProgram(env);
  const launch = launchOf(agent, program, env.ZCODE_STORAGE_DIR?.trim() ? dirname(root) : undefined);
  const known = await readRecord(root, agent);
  const files = AGENTS[agent].files(place);
  // One record names one set of files, so entries in a folder that the agent used before are taken out.
  const isMoved = known && known.hooks.path !== files.hooks.path;
  const [forHooks, forServer] = await editsOf(agent, isMoved ? files : (known ?? files), launch);
  const record: AgentRecord = {
    saveMode: saveMode ?? known?.saveMode ?? 'automatically',
    model: connection && chosenModel(connection),
    program,
    hooks: forHooks.file,
    server: forServer.file,
  };
  const edits = [...(isMoved ? await editsOf(agent, known) : []), forServer, forHooks];
  const notes = [describeSaving(record), (await switchedOff(agent, record)) ?? [], AGENTS[agent].nextStep];
  async function apply(): Promise<void> {
    // The record goes first and the hooks last, so that `doctor` notices a crash and disconnecting undoes it.
    await writeRecord(root, agent, record);
    await applyEdits(edits).catch(async (error) => {
      await (known ? writeRecord(root, agent, known) : removeRecord(root, agent));
      throw error;
    });
    // Hooks that changed have not been heard from, and Codex must trust them again.
    removeRecord(root, agent, forHooks.before === forHooks.after ? ['problem'] : ['problem', 'heard']);
  }
  return { change: { files: diffsOf(edits), notes: notes.flat() }, apply };
}

export async function planDisconnect(agent: AgentId, place: Place): Promise<Plan> {
  const edits = await editsOf(agent, (await readRecord(place.root, agent)) ?? AGENTS[agent].files(place));
  async function apply(): Promise<void> {
    await applyEdits(edits);
    removeRecord(place.root, agent);
    const others = await Promise.all(AGENT_IDS.map((other) => readRecord(place.root, other)));
    // No hook is left to expire them. A store that refuses this must not keep the agent connected.
    if (!others.some(Boolean)) await expireSessions(place.root, 0).catch(() => undefined);
  }
  return { change: { files: diffsOf(edits), notes: ['Your memories stay.'] }, apply };
}

function chosenModel(connection: Connection): AgentRecord['model'] {
  const { name, provider } = connectModel(connection);
  return { name, provider, protocol: connection.protocol, hasKey: Boolean(connection.key) };
}

function editsOf(agent: AgentId, files: AgentFiles, launch?: Launch): Promise<[FileEdit, FileEdit]> {
  return Promise.all([
    planEdit(files.hooks, hooks, launch),
    planEdit(files.server, AGENTS[agent].server, launch),
  ]);
}

function diffsOf(edits: FileEdit[]): SettingsChange['files'] {
  const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
  return edits.flatMap(({ file: { path }, before, after }) => {
    if (before === after) return [];
    const diff = createTwoFilesPatch(path, path, before ?? '', after ?? '', undefined, undefined, options);
    return { file: path, diff: redactSecrets(diff) };
  });
}
