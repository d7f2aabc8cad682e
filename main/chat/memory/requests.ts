import type { UserItem } from '../../../shared/chat.ts';
import { TacitError } from '../../../shared/errors.ts';
import { refKey, refOf } from '../../../shared/memory.ts';
import type { Receipt } from '../../../shared/receipts.ts';
import type { Intent } from '../../memory/intents/types.ts';
import type { Engine } from '../../memory/types.ts';
import type { Chat } from '../chat.ts';
import type { MemoryRequest } from './read-request.ts';

const MAX_LISTED = 500;
const MAX_BY_TOPIC = 20;
const MAX_OFFERED = 10;
const MAX_SIMILAR = 3;

/**
 * Answers "remember…", "forget…" and "what do you remember?" from the store, with no model. There is no
 * receipt when words that go to the model, such as "forget the build", turn out to be about no memory.
 */
export async function answerRequest(
  chat: Chat,
  { intent, alsoForModel }: MemoryRequest,
  { text }: UserItem,
): Promise<Receipt | undefined> {
  if (intent.kind === 'take-back')
    return { type: 'forget-which', candidates: intent.refs, besideReply: alsoForModel };
  if (chat.memoryState() === 'on')
    return answerFromStore(await chat.project.memory(), { intent, alsoForModel }, { chatId: chat.id, text });
  if (intent.kind === 'forget' && intent.ambiguous && alsoForModel) return undefined;
  return { type: 'memory-off', request: intent.kind === 'forget-everything' ? 'forget' : intent.kind };
}

/** The part that needs no chat, which another agent's hook uses too. */
export async function answerFromStore(
  engine: Engine,
  { intent, alsoForModel }: { intent: Intent; alsoForModel: boolean },
  message: { chatId: string; text: string },
): Promise<Receipt | undefined> {
  await engine.refresh();
  switch (intent.kind) {
    case 'remember':
      return remember(engine, intent, message);
    case 'forget': {
      // In a sentence, "tests" describes memories, though it may also be the id of one.
      const takesId = /^\s*\//.test(message.text);
      const receipt = await forget(engine, intent.phrase, { mayErase: !intent.ambiguous, takesId });
      if (receipt.type !== 'forget-which' || !alsoForModel) return receipt;
      return intent.ambiguous && receipt.candidates.length === 0
        ? undefined
        : { ...receipt, besideReply: true };
    }
    case 'forget-everything': {
      const collection = engine.collections[intent.scope];
      // With no memory left, the history may still hold those that were replaced or deleted by hand.
      const count =
        collection.all().length || new Set((await collection.history()).map(({ ref }) => ref.id)).size;
      const proposals = intent.scope === 'project' ? (await engine.extraction.proposals()).length : 0;
      return { type: 'forget-everything', scope: intent.scope, count, ...(proposals > 0 && { proposals }) };
    }
    case 'list': {
      const { topic } = intent;
      const found = topic ? await engine.recall.search(topic, MAX_BY_TOPIC) : engine.all();
      return { type: 'list', refs: found.slice(0, MAX_LISTED).map(refOf), total: found.length, topic };
    }
  }
}

async function remember(
  engine: Engine,
  { content, type, scope, rest }: Extract<Intent, { kind: 'remember' }>,
  { chatId, text }: { chatId: string; text: string },
): Promise<Receipt> {
  if (!content.trim()) {
    throw new TacitError(
      'invalid-argument',
      'Say what to remember, as in "/remember we deploy from staging".',
    );
  }
  // A message that goes on to ask for something else is more than this memory's source.
  const quote = rest ? content : text;
  const { status, memory, change } = await engine.edits.remember(
    { content, type, source: 'user', quote, chatId },
    scope,
  );
  const resembling = status === 'saved' ? await engine.recall.resembling(memory.content) : [];
  const similar = resembling.filter((other) => other.scope === scope && refKey(other) !== refKey(memory));
  return { type: 'changes', changes: [change], similar: similar.slice(0, MAX_SIMILAR).map(refOf) };
}

/** Erases the one memory that the phrase names, if it may. Otherwise it offers the candidates. */
export async function forget(
  engine: Engine,
  phrase: string,
  { mayErase, takesId = false }: { mayErase: boolean; takesId?: boolean },
): Promise<Receipt> {
  if (!phrase.trim())
    throw new TacitError('invalid-argument', 'Say what to forget, as in "/forget deploy branch".');
  const match = await engine.findToForget(phrase);
  if (mayErase && match.matches.length === 0) await engine.edits.forgetWaiting(phrase);
  const certain = (takesId && match.byId) || match.certain;
  if (certain && mayErase) return { type: 'changes', changes: await engine.edits.forget([refOf(certain)]) };
  return {
    type: 'forget-which',
    candidates: (certain ? [certain] : match.candidates).slice(0, MAX_OFFERED).map(refOf),
  };
}
