import { openProject, withoutTurnSecrets } from '../../memory/open.ts';
import { parseIntent, takesBack } from '../../memory/requests.ts';
import type { ProjectMemory } from '../../memory/types.ts';
import { typedPrompt } from '../typed-prompt.ts';
import { keepHeard, MAX_HEARD_LENGTH, readHeard } from './heard.ts';
import { openSession, type Session } from './session.ts';
import type { HookHandler } from './types.ts';

/** Recall takes 15% of a window, which leaves room for a note on a request within Codex's 2,500 tokens. */
const WINDOW = 14_000;

export const onPrompt: HookHandler = async (call, answer) => {
  const session = await openSession(call);
  const message = typedPrompt(call.text('prompt'));
  // A prompt in a turn that has ended is another hook's reason to go on. One in a subagent is the main agent's.
  const isAfterStop =
    call.text('turn_id') !== '' && session.hash(call.text('turn_id')) === session.file.stoppedTurn;
  if (!message || isAfterStop || call.text('agent_id')) return;

  const isRead = message.length <= MAX_HEARD_LENGTH;
  const intent = isRead && (takesBack(message) ? ({ kind: 'take-back' } as const) : parseIntent(message));
  if (intent) await (await import('./request.ts')).answerRequest({ call, session, intent, message }, answer);
  // The words of a forget would be a trace of what it erased, and would recall the memories nearest to that.
  const words = !intent || intent.kind === 'remember' ? message : 'rest' in intent ? (intent.rest ?? '') : '';

  const project = await openProject(call.folder, { root: call.root });
  const { lookedAt } = session.file;
  Object.assign(session.file, { lookedAt: new Date().toISOString(), folder: call.folder, isInTurn: true });
  const memory = await project.forSession(WINDOW);
  const { text, memories } = await memory.recall(words, { has: session.has, lookedAt });
  answer.context.push(text);
  session.give(memories);
  // A model saves after the hook that queued the turn has ended, so this is the first chance to say so.
  for (const { chatId, source, updatedAt, content } of memories)
    if (chatId === session.chatId && source === 'extracted' && updatedAt > lookedAt)
      answer.receipts.push(`Saved: ${content}`);
  await session.save();
  if (isRead && words && call.saving.saveMode !== 'when-told') await keep(project, session, words);
  await project.close();
};

async function keep(project: ProjectMemory, { chatId, file }: Session, user: string): Promise<void> {
  // "hunter2" is a secret only after "What is the password?"
  const [reply] = await readHeard(project, (heard) => heard.chatId === chatId && heard.at === file.stoppedAt);
  const { user: text } = withoutTurnSecrets({ user, assistant: '', previous: reply?.text ?? '' });
  if (!project.exists()) await project.create();
  await keepHeard(project, { speaker: 'user', chatId, at: new Date().toISOString(), text });
}
