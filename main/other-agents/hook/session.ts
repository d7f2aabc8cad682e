// What the hooks of one session know of each other. The file holds no text, only hashes salted with the session's id.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Memory, refKey } from '../../../shared/memory.ts';
import type { AgentId } from '../../../shared/other-agents.ts';
import { openProject } from '../../memory/open.ts';
import { writeAtomic } from '../../platform/files.ts';
import { agentsDir, readJson } from '../records.ts';
import { expireHeard, HEARD_LIFETIME_MS } from './heard.ts';
import type { HookCall } from './types.ts';

interface SessionFile {
  /** Where its last prompt was typed. */
  folder: string;
  /** A hash for each memory that is in the agent's context. */
  given: string[];
  /** When memory was last looked at. What was saved later is news to the session. */
  lookedAt: string;
  /** A prompt has come since the last turn ended. */
  isInTurn?: boolean;
  /** When the last turn ended, and a hash of its id. */
  stoppedAt?: string;
  stoppedTurn?: string;
}

export interface Session {
  /** Stands in a memory's `chatId`. */
  chatId: string;
  isNew: boolean;
  file: SessionFile;
  hash(text: string): string;
  has(memory: Memory): boolean;
  give(memories: readonly Memory[]): void;
  save(): Promise<void>;
}

const sessionsDir = (root: string): string => join(agentsDir(root), 'sessions');

const saltedHash = (sessionId: string, value: string): string =>
  createHash('sha256').update(`${sessionId}\n${value}`).digest('hex').slice(0, 16);

export const chatIdOf = (agent: AgentId, sessionId: string): string =>
  `${agent}:${saltedHash(sessionId, '')}`;

export async function openSession({ agent, root, folder, text }: HookCall): Promise<Session> {
  const hash = (value: string): string => saltedHash(text('session_id'), value);
  const path = join(sessionsDir(root), `${hash('')}.json`);
  const stored = await readJson<SessionFile>(path).catch(() => undefined);
  const given = Array.isArray(stored?.given) ? stored.given : undefined;
  const file: SessionFile = { lookedAt: new Date().toISOString(), folder, ...stored, given: given ?? [] };
  // With the text in it, so that a memory which was edited is given again.
  const tokenOf = (memory: Memory): string => hash(`${refKey(memory)}\n${memory.content}`);
  return {
    chatId: chatIdOf(agent, text('session_id')),
    isNew: !given,
    file,
    hash,
    has: (memory) => file.given.includes(tokenOf(memory)),
    give: (memories) => void file.given.push(...memories.map(tokenOf)),
    save: () => writeAtomic(path, JSON.stringify(file), { sync: false }),
  };
}

/** Removes the sessions that have been silent for `lifetimeMs`, and what was heard that long ago in their projects. */
export async function expireSessions(root: string, lifetimeMs = HEARD_LIFETIME_MS): Promise<void> {
  for (const name of existsSync(sessionsDir(root)) ? readdirSync(sessionsDir(root)) : []) {
    const path = join(sessionsDir(root), name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || (lifetimeMs > 0 && Date.now() - stats.mtimeMs < lifetimeMs)) continue;
    const folder = (await readJson<SessionFile>(path).catch(() => undefined))?.folder;
    rmSync(path, { force: true, recursive: true });
    if (typeof folder !== 'string') continue;
    const project = await openProject(folder, { root });
    await expireHeard(project, lifetimeMs).finally(project.close);
  }
}
