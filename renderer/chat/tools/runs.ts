// The transcript's rows. Each is one item, or a run of calls that only look at the project.
import type { ChatItem, ToolItem } from '../../../shared/chat.ts';
import { count } from '../../ui/format.ts';

export interface Row {
  /** Its first item, and that item's place in the chat. */
  item: ChatItem;
  index: number;
  /** Two or more looks, with the wordless steps between them. */
  run?: ChatItem[];
}

const LOOKING_TOOLS = new Set(['read_file', 'list_files', 'search_files']);

/** A question, a denial, a stop, an image or a memory needs a line of its own. */
function isLook(item: ChatItem): boolean {
  if (item.kind !== 'tool' || !LOOKING_TOOLS.has(item.name) || item.images || item.memories) return false;
  return item.status === 'running' || item.status === 'done' || item.status === 'failed';
}

function isWordless(item: ChatItem): boolean {
  return item.kind === 'assistant' && item.status === 'done' && item.text.trim() === '';
}

export function rowsOf(items: readonly ChatItem[]): Row[] {
  const rows: Row[] = [];
  /** The row that the next look would join. */
  let open: Row | undefined;
  for (const [index, item] of items.entries()) {
    if (open && isLook(item)) {
      open.run ??= [open.item];
      for (const step of rows.splice(rows.lastIndexOf(open) + 1)) open.run.push(step.item);
      open.run.push(item);
      continue;
    }
    const row = { item, index };
    rows.push(row);
    if (!isWordless(item)) open = isLook(item) ? row : undefined;
  }
  return rows;
}

export function runFoldId(first: ChatItem): string {
  return `${first.id} run`;
}

function times(amount: number): string {
  return ['once', 'twice'][amount - 1] ?? count(amount, 'time');
}

/** "Read 4 files, searched twice". A file that is read in pages counts once, and a failed call not at all. */
export function describeRun(calls: readonly ToolItem[]): string {
  const subjectsOf = (name: string): string[] =>
    calls.filter((call) => call.name === name && call.status !== 'failed').map(({ subject }) => subject);
  const files = new Set(subjectsOf('read_file')).size;
  const folders = new Set(subjectsOf('list_files')).size;
  const searches = subjectsOf('search_files').length;
  const parts = [
    files > 0 && `read ${count(files, 'file')}`,
    folders > 0 && `listed ${count(folders, 'folder')}`,
    searches > 0 && `searched ${times(searches)}`,
  ];
  const text = parts.filter(Boolean).join(', ') || 'looked for files';
  return text.charAt(0).toUpperCase() + text.slice(1);
}
