// Decides who answers a message: the app, for a command or a memory request, and the model for all else.

import type { UserItem } from '../../shared/chat.ts';
import { messageOf } from '../../shared/errors.ts';
import { refOf } from '../../shared/memory.ts';
import type { TurnEnd } from '../agent/types.ts';
import { findSecret, redactSecrets } from '../platform/secrets.ts';
import { obeyChangesCommand } from './changes/commands.ts';
import type { Chat } from './chat.ts';
import { currentModel, modelForRequest } from './chat-model.ts';
import { type Command, learn, parseCommand, switchMemory } from './commands.ts';
import { initRequest, showInstructions } from './instruction-commands.ts';
import { withBrokenGuards } from './memory/guards.ts';
import { type MemoryRequest, readRequest } from './memory/read-request.ts';
import { answerRequest } from './memory/requests.ts';

const MAX_SHOWN_WITHOUT_MODEL = 5;

/** A message that is in the transcript, with the part of the answer that the app gives itself. */
export interface Accepted {
  message: UserItem;
  answerByApp(signal: AbortSignal): Promise<void>;
}

/** Throws if the message cannot be stored. */
export function accept(
  chat: Chat,
  text: string,
  { images, ...fields }: Pick<UserItem, 'steering' | 'images'> = {},
): Accepted {
  const { transcript } = chat;
  const command = parseCommand(text);
  const init = initRequest(text);
  const request = command || init ? undefined : readRequest(chat, text);
  // The app cannot read an image, so a message with one is more than a memory request.
  if (request && images?.length) request.alsoForModel = true;
  const forModel = command || (request && !request.alsoForModel) ? '' : init;
  const secret = request?.intent.kind === 'remember' ? findSecret(request.intent.content) : undefined;
  const message: UserItem = {
    ...transcript.stamp(),
    kind: 'user',
    ...fields,
    ...(images?.length && { images }),
    text: secret ? redactSecrets(text) : text,
    forModel,
  };
  transcript.put(message);

  const answerByApp = async (signal: AbortSignal): Promise<void> => {
    if (command) return obey(chat, command, message, signal);
    // The chat goes on, so a turn that was stopped or failed will not be retried.
    if (!message.steering && chat.hearing.isOwed) await chat.hearing.take();
    if (secret)
      transcript.addNotice('error', `Not saved: that holds ${secret}. Say where it is kept instead.`);
    else if (request) await answerWithReceipt(chat, request, message);
  };
  return { message, answerByApp };
}

/** The model's turn for this message, and what follows a turn: the summary of changes, and extraction. */
export async function converse(chat: Chat, message: UserItem, signal: AbortSignal): Promise<TurnEnd> {
  const { transcript, changes, notes, hearing } = chat;
  const model = modelForRequest(chat);
  if (model === 'refused') return 'failed';
  hearing.expect(model ? transcript.lastTurn() : [message], model);
  const end = model ? await chat.turns.answer(model, signal) : await answerWithoutModel(chat, message);
  await changes?.endTurn((files, diffOf) => withBrokenGuards(chat, files, diffOf));
  if (end === 'completed') await hearing.take();
  await notes.endTurn();
  return end;
}

async function obey(chat: Chat, command: Command, message: UserItem, signal: AbortSignal): Promise<void> {
  if (command.name === 'memory') return switchMemory(chat, command.on);
  if (command.name === 'learn') return learn(chat, command.words, message);
  if (command.name === 'instructions') return showInstructions(chat);
  if (command.name !== 'compact') return obeyChangesCommand(command, chat.changes, chat.transcript);
  const model = modelForRequest(chat);
  if (model === 'refused') return;
  if (model) await chat.turns.compact(model, signal, command.focus);
  else chat.transcript.addNotice('info', 'Summarising needs a model.', ['open-models']);
}

async function answerWithReceipt(chat: Chat, request: MemoryRequest, message: UserItem): Promise<void> {
  const { project, transcript } = chat;
  try {
    const receipt = await answerRequest(chat, request, message);
    if (!receipt) return;
    transcript.addReceipt(message.id, receipt);
    // When it resembles a stored memory, a model can settle whether it replaces that one.
    const model = currentModel(chat);
    const unsettled = receipt.type === 'changes' && receipt.similar?.length && !request.alsoForModel;
    if (unsettled && project.models.extractorFor(model)) await chat.hearing.takeRequest(message, model);
  } catch (error) {
    const verdict = request.intent.kind === 'remember' ? 'Not saved. ' : '';
    transcript.addNotice('error', verdict + messageOf(error));
  }
}

async function answerWithoutModel(chat: Chat, message: UserItem): Promise<'completed'> {
  const { project, transcript } = chat;
  const engine = chat.memoryState() === 'on' ? await project.memory() : undefined;
  await engine?.refresh();
  const found =
    (await engine?.recall.search(message.forModel ?? message.text, MAX_SHOWN_WITHOUT_MODEL)) ?? [];
  // It has had its answer, so a model that is connected later is not asked to give another.
  transcript.amend(message.id, { forModel: '' });
  transcript.addReceipt(message.id, {
    type: 'no-model',
    refs: found.map(refOf),
    memoryOn: Boolean(engine),
  });
  return 'completed';
}
