// "Remember…" and "forget…", answered by the code that a chat uses. A hook has no buttons, so it only names a choice.

import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { MemoryChange, MemoryRef } from '../../../shared/memory.ts';
import type { Receipt } from '../../../shared/receipts.ts';
import { DONE_VERBS } from '../../../shared/receipts.ts';
import { answerFromStore } from '../../chat/memory/requests.ts';
import type { Intent } from '../../memory/intents/types.ts';
import { withoutSecrets } from '../../memory/open.ts';
import { isOnlyRequest } from '../../memory/requests.ts';
import type { Engine } from '../../memory/types.ts';
import { withEngine } from '../engine.ts';
import type { Session } from './session.ts';
import type { HookAnswer, HookCall } from './types.ts';

const MAX_LISTED = 10;
const LISTED_LENGTH = 300;
/** These refuse the user's words. They are no fault of the store, so `tacit doctor` need not hear of them. */
const REFUSALS = ['secret', 'invalid-argument', 'limit'];

const VERBS: Record<MemoryChange['action'], string> = {
  ...DONE_VERBS,
  proposed: 'Waits for your approval (tacit proposals)',
};

interface Request {
  call: HookCall;
  session: Session;
  intent: Intent | { kind: 'take-back' };
  message: string;
}

export async function answerRequest(request: Request, answer: HookAnswer): Promise<void> {
  const { call, session, intent } = request;
  // This stands if the hook runs out of time, as it does on a locked store.
  answer.receipts = [
    'Memory did not answer in time, so your request may not have been carried out. See: tacit doctor',
  ];
  try {
    await withEngine(call, {}, async (engine, project) => {
      if (intent.kind === 'remember') await project.create();
      const receipt = await receiptFor(engine, request);
      answer.receipts = receipt ? await linesOf(receipt, engine) : [];
      if (receipt?.type === 'changes') {
        const done =
          intent.kind === 'remember'
            ? 'saved that to memory'
            : 'erased that memory, so earlier notes of it no longer hold';
        answer.context.push(`Tacit has ${done}, and has told the user.`);
        session.give(receipt.changes.flatMap(({ ref }) => (ref && engine.get(ref)) ?? []));
      } else if (receipt && receipt.type !== 'list') {
        answer.context.push('Tacit has erased no memory for this message, and has told the user.');
      }
    });
  } catch (error) {
    answer.receipts = [messageOf(error)];
    answer.context.push(
      "Tacit could not carry out this message's memory request, and has told the user why.",
    );
    if (!(error instanceof TacitError && REFUSALS.includes(error.code))) answer.problem = messageOf(error);
  }
}

async function receiptFor(
  engine: Engine,
  { session, intent, message }: Request,
): Promise<Receipt | undefined> {
  const { chatId } = session;
  if (intent.kind !== 'take-back')
    return answerFromStore(
      engine,
      { intent, alsoForModel: !isOnlyRequest(intent) },
      { chatId, text: message },
    );
  await engine.refresh();
  const own = engine.all().filter((memory) => memory.chatId === chatId);
  const candidates = own.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt)).slice(0, 1);
  return candidates.length > 0 ? { type: 'forget-which', candidates } : undefined;
}

/** Each with its text in full, since nothing here can be undone with a click. */
export async function changeLines(changes: MemoryChange[], engine: Engine): Promise<string[]> {
  const statuses = await engine.edits.describe(changes);
  return changes.map(({ action, scope, ref }, index) => {
    const where = (scope ?? ref?.scope) === 'personal' ? ', for all projects' : '';
    return `${VERBS[action]}${where}: ${statuses[index]?.text ?? 'a memory'}`;
  });
}

async function linesOf(receipt: Receipt, engine: Engine): Promise<string[]> {
  const listed = (heading: string, refs: MemoryRef[] = []): string[] => {
    const memories = refs.slice(0, MAX_LISTED).flatMap((ref) => engine.get(ref) ?? []);
    const lines = memories.map(withoutSecrets).map(({ scope, id, content }) => {
      return `- ${content.replace(/\s+/g, ' ').slice(0, LISTED_LENGTH)} (${scope === 'personal' ? 'personal:' : ''}${id})`;
    });
    return lines.length > 0 ? [[heading, ...lines].join('\n')] : [];
  };
  switch (receipt.type) {
    case 'changes':
      return [
        ...(await changeLines(receipt.changes, engine)),
        ...listed('It resembles the following. To erase one: tacit forget <id>', receipt.similar),
      ];
    case 'forget-which':
      return receipt.candidates.length > 0
        ? listed('Nothing was forgotten. If you meant one of these: tacit forget <id>', receipt.candidates)
        : ['No memory matches that, so nothing was forgotten.'];
    case 'list':
      return receipt.total > 0
        ? listed('These are remembered. To see all: tacit list', receipt.refs)
        : ['Nothing is remembered about that.'];
    default:
      return [
        'Nothing was forgotten. To erase everything, use the Memories page or `tacit chat`, which ask first.',
      ];
  }
}
