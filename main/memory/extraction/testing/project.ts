import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { ExtractionOutcome, Memory, MemoryScope } from '../../../../shared/memory.ts';
import { tempFolder } from '../../../platform/testing/folders.ts';
import { createRecall } from '../../recall/recall.ts';
import { openFileCollection } from '../../store/file-collection.ts';
import { createExtraction } from '../extraction.ts';
import type { Complete, SuggestedChange, Turn } from '../types.ts';

export const add = (content: string, quote = content): SuggestedChange => ({
  action: 'add',
  type: 'project',
  content,
  quote,
});
export const update = ({ id }: Memory, content: string, quote = content): SuggestedChange => ({
  ...add(content, quote),
  action: 'update',
  id,
});
export const remove = ({ id }: Memory, quote: string): SuggestedChange => ({
  ...add('', quote),
  action: 'delete',
  id,
});
export const replyOf = (...changes: SuggestedChange[]) => JSON.stringify({ memory_changes: changes });

type Answer = string | Error | Promise<string>;

/** Gives its answers in order, then the last one for ever. It ignores the signal, as a careless host would. */
export function scriptedModel(...answers: Answer[]) {
  const requests: { prompt: string; signal: AbortSignal }[] = [];
  const complete: Complete = async (prompt, { signal }) => {
    requests.push({ prompt, signal });
    const answer = (answers.length > 1 ? answers.shift() : answers[0]) ?? replyOf();
    if (answer instanceof Error) throw answer;
    return answer;
  };
  return {
    complete,
    requests,
    answer: (...next: Answer[]) => void answers.splice(0, answers.length, ...next),
  };
}

export function heldReply() {
  let release: (reply: string) => void = () => {};
  const reply = new Promise<string>((resolve) => {
    release = resolve;
  });
  return { reply, release };
}

/** Extraction over real files. Opening the same `root` again is a restart, or a second process. */
export function openProject({ root = tempFolder(), name = 'project', model = scriptedModel() } = {}) {
  const settings = { askFirst: false, instructions: '', timeoutMs: 60_000, providers: ['local'], aheadMs: 0 };
  const clock = () => new Date(Date.now() + settings.aheadMs);
  const dir = join(root, name, 'memory');
  const collection = openFileCollection({ dir, scope: 'project', clock, watch: false });
  const personal = openFileCollection({
    dir: join(root, 'personal'),
    scope: 'personal',
    clock,
    watch: false,
  });
  const recall = createRecall({ collections: [collection, personal], clock });
  const reports: (ExtractionOutcome & Pick<Turn, 'chatId' | 'turnId'>)[] = [];
  const events = { proposalChanges: 0 };
  const extraction = createExtraction({
    collection,
    personal,
    recall,
    clock,
    forgetSecretFile: join(root, '.forget-secret'),
    onProposalsChange: () => void events.proposalChanges++,
    host: {
      model: (provider) => (settings.providers.includes(provider) ? model.complete : undefined),
      instructions: async () => settings.instructions,
      askFirst: () => settings.askFirst,
      timeoutMs: () => settings.timeoutMs,
      report: (turn, outcome) => void reports.push({ ...turn, ...outcome }),
    },
  });
  onTestFinished(async () => {
    await extraction.close(0);
    await recall.close();
  });
  const collectionOf = (scope: MemoryScope) => (scope === 'project' ? collection : personal);
  const turn = (user: string, rest: Partial<Turn> = {}): Turn => ({
    user,
    assistant: 'Understood.',
    startedAt: clock().toISOString(),
    provider: 'local',
    chatId: 'chat',
    ...rest,
  });

  return {
    ...{ root, dir, collection, extraction, model, settings, reports, events, turn },
    /** Queues a turn and waits for what can run. */
    async say(user: string, rest: Partial<Turn> = {}) {
      const queued = await extraction.enqueue(turn(user, rest));
      await extraction.idle();
      return queued;
    },
    async remember(content: string, scope: MemoryScope = 'project') {
      const saved = await collectionOf(scope).write((writer) =>
        writer.add({ content, type: 'project', source: 'user' }),
      );
      return saved.memory;
    },
    forget: (memory: Memory) =>
      collectionOf(memory.scope).write(async (writer) => {
        await extraction.purge([memory]);
        await writer.erase([memory.id]);
      }),
    async contents() {
      await collection.refresh();
      return collection
        .all()
        .map(({ content }) => content)
        .sort();
    },
    proposed: async () => (await extraction.proposals()).map(({ content }) => content),
    queued: () => collection.state.list('queue'),
  };
}
