// What Tacit keeps about the connected agents, in `other-agents/` beside the projects' memory.
// Every hook reads here, so shapes are checked by hand: loading zod costs about as much as starting Node.
import { existsSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentId } from '../../shared/other-agents.ts';
import type { Protocol } from '../../shared/presets.ts';
import type { Settings } from '../../shared/settings.ts';
import { OWNER_ONLY_FILE, readIfPresent, writeAtomic } from '../platform/files.ts';
import { parseJson } from '../platform/json.ts';
import { redactSecrets } from '../platform/secrets.ts';

/** What the user chose for saving. No key is kept. */
export interface SavingChoice {
  model?: { name: string; provider: string; protocol?: Protocol; hasKey: boolean };
  saveMode: Settings['saveMode'];
}

/** One of the agent's files, and what disconnecting needs to put it back. It holds none of its settings. */
export interface ChangedFile {
  path: string;
  /** The empty text that the file had, or null if there was no file. Absent if it held something. */
  blank?: string | null;
  madeFolder?: boolean;
  /** The text of each object or list that was there but empty, by its path in the file. */
  empties?: Record<string, string>;
}

export type AgentFiles = Record<'hooks' | 'server', ChangedFile>;

export interface AgentRecord extends SavingChoice, AgentFiles {
  /** As the hooks name them. */
  program: [node: string, script: string];
}

interface HookProblem {
  at: string;
  /** A hook's event, or `saving`. Absent if the input named none. */
  event?: string;
  message: string;
}

export const agentsDir = (root: string): string => join(root, 'other-agents');

/** The connection, when a hook last ran, and the latest problem. */
type Kind = 'json' | 'heard' | 'problem';
export const recordFile = (root: string, agent: AgentId, kind: Kind = 'json'): string =>
  join(agentsDir(root), `${agent}.${kind}`);

/** Undefined for a file that is gone or damaged. */
export async function readJson<T>(file: string): Promise<Partial<T> | undefined> {
  const value = parseJson(String(await readIfPresent(file)));
  return value && typeof value === 'object' ? value : undefined;
}

/** Undefined unless the agent is connected. */
export async function readRecord(root: string, agent: AgentId): Promise<AgentRecord | undefined> {
  const record = await readJson<AgentRecord>(recordFile(root, agent));
  const isWhole = record?.hooks?.path && record.server?.path && Array.isArray(record.program);
  return isWhole ? (record as AgentRecord) : undefined;
}

export function writeRecord(root: string, agent: AgentId, record: AgentRecord): Promise<void> {
  return writeAtomic(recordFile(root, agent), `${JSON.stringify(record, null, 2)}\n`);
}

export function removeRecord(
  root: string,
  agent: AgentId,
  kinds: Kind[] = ['json', 'heard', 'problem'],
): void {
  for (const kind of kinds) rmSync(recordFile(root, agent, kind), { force: true, recursive: true });
}

export function lastHeardAt(root: string, agent: AgentId): string | undefined {
  return statSync(recordFile(root, agent, 'heard'), { throwIfNoEntry: false })?.mtime.toISOString();
}

export function readProblem(root: string, agent: AgentId): Promise<Partial<HookProblem> | undefined> {
  return readJson(recordFile(root, agent, 'problem'));
}

export function noteHeard(root: string, agent: AgentId): Promise<void> {
  return writeFile(recordFile(root, agent, 'heard'), '\n', { mode: OWNER_ONLY_FILE });
}

/** Keeps the latest problem, which stays until the same event goes well. */
export async function noteOutcome(
  root: string,
  agent: AgentId,
  event?: string,
  error?: string,
): Promise<void> {
  const file = recordFile(root, agent, 'problem');
  if (error !== undefined) {
    const problem: HookProblem = { at: new Date().toISOString(), event, message: redactSecrets(error) };
    return writeAtomic(file, JSON.stringify(problem), { sync: false });
  }
  const problem = existsSync(file) ? await readProblem(root, agent) : undefined;
  if (problem && (problem.event ?? event) === event) rmSync(file, { force: true });
}
