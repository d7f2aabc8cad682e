import {
  type ExtractionOutcome,
  MEMORY_TYPES,
  type Memory,
  type MemoryChange,
  type MemoryRef,
} from '../../../shared/memory.ts';
import type { Receipt } from '../../../shared/receipts.ts';
import { DONE_VERBS } from '../../../shared/receipts.ts';
import type { Project } from '../../chat/project.ts';
import { count } from '../output.ts';

const MAX_CHANGES_SHOWN = 10;

const VERBS: Record<MemoryChange['action'], string> = {
  ...DONE_VERBS,
  proposed: 'Waits for your approval on the Memories page',
};

const NO_MODEL =
  'No model is connected. Set OPENAI_MODEL, with OPENAI_BASE_URL and OPENAI_API_KEY as your server needs.';
const TURN_ON = 'Type /memory on in a chat, or pass --memory.';

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
/** As `/forget` takes it. A fact that only the history holds has no file, and its id needs no scope. */
const idOf = ({ scope, id, file }: Memory): string => (scope === 'personal' && file ? `personal:${id}` : id);
const bullet = ({ content }: Memory): string => `- ${oneLine(content)}`;
const numbered = (texts: string[]): string[] => texts.map((text, index) => `${index + 1}. ${oneLine(text)}`);

async function lookUp(refs: MemoryRef[], project: Project): Promise<Memory[]> {
  if (refs.length === 0) return [];
  const engine = await project.memory();
  return refs.flatMap((ref) => engine.get(ref) ?? []);
}

async function changeLines(changes: MemoryChange[], project: Project): Promise<string[]> {
  if (changes.length === 0) return [];
  const kind = changes.every(({ scope }) => scope === 'personal') ? 'personal ' : '';
  if (changes.length > MAX_CHANGES_SHOWN)
    return [`Forgotten: ${count(changes.length, `${kind}memory`, `${kind}memories`)}.`];
  const statuses = await (await project.memory()).edits.describe(changes);
  return changes.map(({ action, scope }, index) => {
    const verb = scope === 'personal' ? 'Forgotten from personal memory, for all projects' : VERBS[action];
    const { text = 'a memory', evidence } = statuses[index] ?? {};
    return `${verb}: ${oneLine(text)}${evidence ? ` (the agent's finding: ${evidence})` : ''}`;
  });
}

async function extractionLines(outcome: ExtractionOutcome, project: Project): Promise<string[]> {
  if (outcome.state === 'waiting') return [`Memory will try this turn again. ${outcome.reason}`];
  if (outcome.state === 'failed') return [`Memory could not be updated. ${outcome.reason}`];
  const lines = await changeLines(outcome.changes, project);
  return outcome.secretSkipped ? [...lines, 'A secret in your message was kept out of memory.'] : lines;
}

function listLines(memories: Memory[], total: number): string[] {
  if (total === 0) return ['Nothing is remembered yet. Say "remember that…" to add something.'];
  const lines = MEMORY_TYPES.flatMap((type) => {
    const ofType = memories.filter((memory) => memory.type === type);
    return ofType.length > 0 ? [`${type}:`, ...ofType.map(bullet)] : [];
  });
  return total > memories.length
    ? [...lines, `And ${total - memories.length} more: run \`tacit list\`.`]
    : lines;
}

async function linesOf(receipt: Receipt, project: Project): Promise<string[]> {
  switch (receipt.type) {
    case 'changes': {
      if (receipt.changes.length === 0) return ['Nothing of that is stored any more.'];
      const similar = await lookUp(receipt.similar ?? [], project);
      const hints = similar.map(
        (memory) => `It resembles "${oneLine(memory.content)}". To erase that one: /forget ${idOf(memory)}`,
      );
      return [...(await changeLines(receipt.changes, project)), ...hints];
    }
    case 'extraction':
      return extractionLines(receipt.outcome, project);
    case 'list':
      if (receipt.topic && receipt.total === 0)
        return [`No memory matches "${receipt.topic}". /memory lists them all.`];
      return listLines(await lookUp(receipt.refs, project), receipt.total);
    case 'forget-which': {
      const candidates = (await lookUp(receipt.candidates, project)).map(
        (memory) => `${memory.content} (${idOf(memory)})`,
      );
      if (candidates.length === 0) return ['No memory matches that, so nothing was forgotten.'];
      // The model's reply comes next, so a number would be an answer to that.
      if (receipt.besideReply) {
        return [
          'Nothing was forgotten. If you meant one of these memories, type /forget and its id.',
          ...candidates.map((text) => `- ${oneLine(text)}`),
        ];
      }
      return [
        'Nothing was forgotten yet. Which one? Answer with its number, or /forget and its id.',
        ...numbered(candidates),
      ];
    }
    case 'forget-everything': {
      const { scope, proposals } = receipt;
      if (receipt.count === 0 && !proposals) return ['There is nothing to forget.'];
      const memories = count(receipt.count, `${scope} memory`, `${scope} memories`);
      const waiting = proposals ? ` and ${count(proposals, 'waiting proposal')}` : '';
      return [`Erase ${memories}${waiting}? Answer yes or no in \`tacit chat\`.`];
    }
    case 'memory-off':
      return [`Memory is off${receipt.request === 'remember' ? ', so that was not saved' : ''}. ${TURN_ON}`];
    case 'no-model': {
      const memories = await lookUp(receipt.refs, project);
      if (!receipt.memoryOn) return [NO_MODEL, `Memory works without one, and is off. ${TURN_ON}`];
      return memories.length > 0
        ? [NO_MODEL, 'These memories bear on your message:', ...memories.map(bullet)]
        : [NO_MODEL];
    }
    case 'learn':
      return [
        ...(receipt.candidates.length > 0
          ? ['Candidates:', ...numbered(receipt.candidates)]
          : ['No candidates.']),
        ...(receipt.accepted.length > 0 ? ['Accepted:', ...receipt.accepted.map((text) => `- ${text}`)] : []),
      ];
  }
}

/** A receipt in words, with each memory's text as the store has it now. */
export async function receiptText(receipt: Receipt, project: Project): Promise<string> {
  return (await linesOf(receipt, project)).join('\n');
}
