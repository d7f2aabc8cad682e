// Guards in a chat. They belong to memory, so they rest while it is off or paused.
import { TacitError } from '../../../shared/errors.ts';
import type { FileChange } from '../../../shared/file-changes.ts';
import { addedByPatch, isLive } from '../../../shared/guard.ts';
import { refOf } from '../../../shared/memory.ts';
import type { AgentHost } from '../../agent/types.ts';
import { codeSpan, oneLine } from '../../platform/command-text.ts';
import type { Chat } from '../chat.ts';

/** Each diff is one run of git, and a command may have written thousands of files. */
const MAX_DIFFS = 200;
const MAX_QUOTED_CALL = 300;

export function guardsOf(chat: Chat): NonNullable<AgentHost['guards']> {
  return {
    async stopping(call) {
      if (chat.memoryState() !== 'on') return [];
      return (await (await chat.project.memory()).guards.stopping([call])).map(refOf);
    },
    noteCaught: async (refs) => (await chat.project.memory()).guards.noteCaught(refs),
  };
}

/** The model has moved on by now, so it is asked to make the call again, and that try goes through. */
export function allowOnce(chat: Chat, itemId: string): void {
  const item = chat.transcript.get(itemId);
  if (item?.kind !== 'tool' || item.status !== 'denied' || !item.guard)
    throw new TacitError('not-found', 'No guard stopped that call.');
  if (item.guard.passFrom || item.guard.passed) return;
  const passFrom = chat.transcript.stamp().at;
  const subject = codeSpan(oneLine(item.subject, MAX_QUOTED_CALL));
  chat.send(
    `Just this once, go ahead and ${item.diff ? `make that same edit to ${subject}` : `run ${subject}`}.`,
  );
  chat.transcript.put({ ...item, guard: { ...item.guard, passFrom } });
}

/** A guard cannot see what a command will write, so a turn's changes are checked afterwards. */
export async function withBrokenGuards(
  chat: Chat,
  files: FileChange[],
  diffOf: (path: string) => Promise<string>,
): Promise<FileChange[]> {
  const engine = chat.memoryState() === 'on' ? chat.project.openedMemory : undefined;
  const rules = engine?.all().flatMap((memory) => (isLive(memory) ? memory.guard : [])) ?? [];
  if (!engine || !rules.some(({ text, files }) => text || files)) return files;
  let diffsLeft = rules.some(({ text }) => text) ? MAX_DIFFS : 0;
  const checked: FileChange[] = [];
  for (const file of files) {
    const isOwn = file.by !== 'someone-else';
    const lines = isOwn && file.lines?.added && diffsLeft-- > 0 ? (await diffOf(file.path)).split('\n') : [];
    const added = addedByPatch(lines.slice(lines.findIndex((line) => line.startsWith('@@'))));
    const breaks = isOwn ? await engine.guards.stopping([{ path: file.path, added }]) : [];
    checked.push(breaks.length > 0 ? { ...file, breaks: breaks.map(refOf) } : file);
  }
  return checked;
}
