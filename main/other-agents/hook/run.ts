// Answers one hook event. Whatever happens, the result is valid output or none, in time.
import { statSync } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors.ts';
import { AGENT_IDS, type AgentId } from '../../../shared/other-agents.ts';
import { repositoryOf } from '../../platform/git.ts';
import { noteHeard, noteOutcome, readRecord } from '../records.ts';
import type { HookAnswer, HookHandler } from './types.ts';

const TIME_LIMIT_MS = 4_000;
const OUT_OF_TIME = `A hook gave up after ${TIME_LIMIT_MS / 1_000} seconds. Another process may be holding the memory's lock.`;

/** Each is loaded for its own event only. */
const HANDLERS = new Map<string, () => Promise<HookHandler>>([
  ['SessionStart', async () => (await import('./session-start.ts')).onSessionStart],
  ['UserPromptSubmit', async () => (await import('./prompt.ts')).onPrompt],
  ['PreToolUse', async () => (await import('./tool-call.ts')).onToolCall],
  ['Stop', async () => (await import('./stop.ts')).onStop],
  ['SessionEnd', async () => (await import('./stop.ts')).onSessionEnd],
]);

interface HookRun {
  root: string;
  /** The agent that connecting registered the hook for. Without it, the input tells. */
  named?: string;
  /** Resolves to the JSON value that was sent, if any. */
  readInput(): Promise<unknown>;
}

/** Resolves to what to print, and never rejects. Its timer and any unfinished work run on, so exit after it. */
export async function runHook({ root, named, readInput }: HookRun): Promise<string> {
  const answer: HookAnswer = { context: [], receipts: [] };
  let agent: AgentId | undefined;
  let event: string | undefined;

  async function work(): Promise<void> {
    const input: Record<string, unknown> = Object(await readInput());
    const text = (field: string): string => (typeof input[field] === 'string' ? input[field] : '');
    const isCodex = text('turn_id') !== '' || /rollout-[^\\/]*$/.test(text('transcript_path'));
    // A session that was running at a disconnect still calls the hooks that it started with.
    const likeliestFirst = isCodex ? [...AGENT_IDS].reverse() : AGENT_IDS;
    const callers = likeliestFirst.filter((id) => id === (named ?? id));
    const records = await Promise.all(callers.map((id) => readRecord(root, id)));
    const saving = records.find(Boolean);
    agent = saving && callers[records.indexOf(saving)];
    if (!agent || !saving) return;

    if (!text('hook_event_name'))
      throw new Error("A hook's input was not a JSON object that names an event.");
    const load = HANDLERS.get(text('hook_event_name'));
    if (!load) return;
    event = text('hook_event_name');
    const folder = projectFolderOf(text('cwd'));
    await (await load())({ agent, saving, root, folder, input, text }, answer);
  }

  const timeout = sleep(TIME_LIMIT_MS, OUT_OF_TIME);
  const error = await Promise.race([work().then(() => undefined, messageOf), timeout]);
  // Where even this cannot be written, there is nobody left to tell.
  if (agent)
    await Promise.allSettled([
      noteHeard(root, agent),
      noteOutcome(root, agent, event, error ?? answer.problem),
    ]);
  return outputOf(event, answer);
}

/** Claude Code's `cwd` follows its `cd`. Outside git, only the folder that it started in tells the project. */
function projectFolderOf(cwd: string): string {
  const start = process.env.CLAUDE_PROJECT_DIR;
  if (start && cwd.startsWith(start + sep) && !repositoryOf(cwd)) return start;
  const isThere = statSync(cwd, { throwIfNoEntry: false })?.isDirectory();
  // It deletes its own worktree, which lies in the repository, before the session's last event.
  const folder = isAbsolute(cwd) && (isThere ? cwd : repositoryOf(cwd)?.worktree);
  if (!folder) throw new Error("A hook's input named no existing folder as its cwd.");
  return folder;
}

/** Codex rejects a field that it does not know, and context on `Stop` would make either agent go on. */
function outputOf(hookEventName: string | undefined, { context, receipts, denial }: HookAnswer): string {
  if (denial)
    return asJson({
      hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: denial },
    });
  const additionalContext = context.filter(Boolean).join('\n\n');
  if (!additionalContext && receipts.length === 0) return '';
  return asJson({
    ...(receipts.length > 0 && { systemMessage: receipts.map((line) => `Tacit: ${line}`).join('\n') }),
    ...(additionalContext && { hookSpecificOutput: { hookEventName, additionalContext } }),
  });
}

/** A text may have been cut in the middle of a character, and a strict parser would refuse the whole output for it. */
function asJson(output: object): string {
  return JSON.stringify(output, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));
}
