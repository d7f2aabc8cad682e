import { existsSync } from 'node:fs';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import type { ExtractionHost } from '../../memory/extraction/types.ts';
import { withoutTurnSecrets } from '../../memory/open.ts';
import type { Engine, ProjectMemory } from '../../memory/types.ts';
import { REDACTED } from '../../platform/secrets.ts';
import { withEngine } from '../engine.ts';
import { handOver, RULES_INSTEAD } from '../saving.ts';
import { dropHeard, expireHeard, keepHeard, MAX_HEARD_LENGTH, readHeard } from './heard.ts';
import { changeLines } from './request.ts';
import { openSession, type Session } from './session.ts';
import type { HookAnswer, HookCall, HookHandler } from './types.ts';

/** The end of a reply is what the next prompt may be answering. */
const KEPT_OF_REPLY = 800;

export const onStop: HookHandler = async (call, answer) => {
  if (!call.text('agent_id')) await endTurn(call, await openSession(call), answer);
};

/** An interrupted turn has no `Stop`. Nobody is left to read this event's answer, so it gives none. */
export const onSessionEnd: HookHandler = async (call) => {
  const session = await openSession(call);
  if (session.file.isInTurn) await endTurn(call, session, { context: [], receipts: [] });
};

/** Queues the turn. The on-device rules take a moment, and run here. A model is never waited for. */
async function endTurn(event: HookCall, session: Session, answer: HookAnswer): Promise<void> {
  // The agent may have gone into another project since the prompt.
  const call = existsSync(session.file.folder) ? { ...event, folder: session.file.folder } : event;
  const outcomes: ExtractionOutcome[] = [];
  const host: Partial<ExtractionHost> = {
    askFirst: () => call.saving.saveMode === 'ask-first',
    report: ({ chatId }, outcome) => void (chatId === session.chatId && outcomes.push(outcome)),
    onRulesInstead() {
      answer.problem = RULES_INSTEAD;
    },
  };
  const isWaiting = await withEngine(call, host, async (engine, project) => {
    if (!project.exists()) return false;
    await queueTurn(call, session, engine, project);
    engine.extraction.resume();
    await engine.extraction.idle();
    const changes = outcomes.flatMap((outcome) => (outcome.state === 'done' ? outcome.changes : []));
    answer.receipts.push(...(await changeLines(changes, engine)));
    session.give(changes.flatMap(({ ref }) => (ref && engine.get(ref)) ?? []));
    for (const outcome of outcomes) if (outcome.state === 'failed') answer.problem = outcome.reason;
    if (changes.length > 0) await session.save();
    await expireHeard(project);
    return (await project.collections.project.state.list('queue')).length > 0;
  });
  if (isWaiting && call.saving.model) await handOver(call);
}

async function queueTurn(
  call: HookCall,
  session: Session,
  { extraction }: Engine,
  project: ProjectMemory,
): Promise<void> {
  const { chatId, file } = session;
  const heard = await readHeard(project, (each) => each.chatId === chatId);
  const previous = heard.findLast(({ speaker }) => speaker === 'assistant');
  const prompts = heard.filter(({ speaker, at }) => speaker === 'user' && at > (file.stoppedAt ?? ''));
  // Another hook made the agent go on, so the user's prompt was queued at the first stop, and any since is that hook's.
  if (call.input.stop_hook_active === true && file.stoppedAt)
    for (const prompt of prompts.splice(0)) await dropHeard(project, prompt);
  // The reply may repeat a secret of the prompt, whose value is no longer known here.
  const said = call.text('last_assistant_message');
  const reply =
    said.length > MAX_HEARD_LENGTH || prompts.some(({ text }) => text.includes(REDACTED)) ? '' : said;

  for (const [index, { text, at }] of prompts.entries()) {
    // Of several prompts, the earlier ones were interrupted or steered, and have no reply of their own.
    await extraction.enqueue({
      user: text,
      previous: index === 0 ? previous?.text : '',
      assistant: index === prompts.length - 1 ? reply : '',
      startedAt: at,
      provider: call.saving.model?.provider,
      chatId,
    });
  }
  file.isInTurn = false;
  file.stoppedAt = new Date().toISOString();
  file.stoppedTurn = session.hash(call.text('turn_id'));
  await session.save();

  if (previous) await dropHeard(project, previous);
  const text = withoutTurnSecrets({ user: '', assistant: reply, previous: '' }).assistant.slice(
    -KEPT_OF_REPLY,
  );
  // The agent still has a forgotten memory in its context, and may repeat it.
  if (text && prompts.length > 0 && !(await extraction.forgets()).recent().touches(text))
    await keepHeard(project, { speaker: 'assistant', chatId, at: file.stoppedAt, text });
}
