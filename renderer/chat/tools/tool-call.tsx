import {
  BookOpen,
  Brain,
  Eraser,
  FilePen,
  FilePlus,
  FileText,
  Globe,
  List,
  ListChecks,
  LoaderCircle,
  type LucideIcon,
  MessagesSquare,
  Search,
  SquareArrowOutUpRight,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import { memo, type ReactNode, useLayoutEffect, useRef } from 'react';
import { FILE_TOOLS, type ToolItem } from '../../../shared/chat.ts';
import { StoppedNote } from '../../guards/guard-notes.tsx';
import { IconButton } from '../../ui/button.tsx';
import { Diff, LineCounts } from '../../ui/code/diff.tsx';
import { type DiffLine, parseDiff } from '../../ui/code/diff-lines.ts';
import { CodeBox } from '../../ui/code-box.tsx';
import { Fold } from '../../ui/fold.tsx';
import { count, revealHidden } from '../../ui/format.ts';
import { LongText } from '../../ui/long-content.tsx';
import { Approval } from '../approval.tsx';
import { useChat } from '../chat-context.ts';
import { useFileOpener, withFileLinks } from '../files/file-link.tsx';
import { Thumbnails } from '../images.tsx';
import { MemoryList } from '../receipts/memory-list.tsx';
import { ChatLinks } from './chat-links.tsx';
import { formatDuration, outcomeOf } from './outcome.ts';
import { Plan } from './plan.tsx';

type Wording = { verb: string; icon: LucideIcon; question: string };

const TOOLS = new Map<string, Wording>([
  ['read_file', { verb: 'Read', icon: FileText, question: 'Read this file?' }],
  ['list_files', { verb: 'List', icon: List, question: 'List this folder?' }],
  ['search_files', { verb: 'Search', icon: Search, question: 'Run this search?' }],
  ['write_file', { verb: 'Write', icon: FilePlus, question: 'Write this file?' }],
  ['edit_file', { verb: 'Edit', icon: FilePen, question: 'Make this edit?' }],
  ['run_command', { verb: 'Run', icon: SquareTerminal, question: 'Run this command?' }],
  ['read_command', { verb: 'Check', icon: SquareTerminal, question: 'Read this output?' }],
  ['stop_command', { verb: 'End', icon: SquareTerminal, question: 'Stop this command?' }],
  ['fetch_url', { verb: 'Fetch', icon: Globe, question: 'Fetch this page?' }],
  ['update_plan', { verb: 'Plan', icon: ListChecks, question: 'Show this plan?' }],
  ['use_skill', { verb: 'Skill', icon: BookOpen, question: 'Use this skill?' }],
  ['remember', { verb: 'Remember', icon: Brain, question: 'Remember this?' }],
  ['forget', { verb: 'Forget', icon: Eraser, question: 'Forget this?' }],
  ['search_chats', { verb: 'Search chats', icon: MessagesSquare, question: 'Search earlier chats?' }],
  ['recall', { verb: 'Recall', icon: Brain, question: 'Search memory for this?' }],
]);

const LIVE_TAIL = 8_000;
const SHOWN_OUTPUT = 30_000;
const LINE_LENGTH = 160;
const NEVER_CUT = 22;

function wordingOf({ name, arguments: args }: ToolItem): Wording {
  const own = TOOLS.get(name);
  if (own && name === 'run_command' && JSON.parse(args).background)
    return { ...own, question: 'Run this command in the background, where it outlives the turn?' };
  const verb = name.replace(/^mcp__(.+?)__(.+)/, '$2 of $1');
  return own ?? { verb, icon: Wrench, question: `Use ${verb}?` };
}

/** While a command runs, its newest lines stay in view. */
function Output({ item: { name, status, output } }: { item: ToolItem }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const live = status === 'running';
  useLayoutEffect(() => {
    if (live && output) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [live, output]);
  if (live) return <CodeBox ref={box}>{output.slice(-LIVE_TAIL)}</CodeBox>;
  // The paths in a file's own text start from that file, not from the project.
  const linked = !FILE_TOOLS.has(name) && output.length <= SHOWN_OUTPUT;
  return (
    <CodeBox ref={box}>
      {linked ? withFileLinks(output) : <LongText text={output} limit={SHOWN_OUTPUT} />}
    </CodeBox>
  );
}

/** Text on a call's line. When the line is too narrow, only long texts give way. */
function Brief({ text, className }: { text: string; className: string }): ReactNode {
  return (
    <span className={text.length > NEVER_CUT ? `${className} truncate` : className}>
      <bdi dir="ltr">{text.slice(0, LINE_LENGTH)}</bdi>
    </span>
  );
}

function Result({ item }: { item: ToolItem }): ReactNode {
  const { tag, detail } = outcomeOf(item);
  const duration = formatDuration(item.durationMs);
  const lines = item.status === 'done' && item.diff ? parseDiff(item.diff).lines : undefined;
  const countOf = (wanted: DiffLine['kind']): number =>
    lines?.filter(({ kind }) => kind === wanted).length ?? 0;
  return (
    <>
      {lines && <LineCounts added={countOf('added')} removed={countOf('removed')} />}
      {tag && <span className={item.status === 'failed' ? 'tag removed' : 'tag'}>{tag}</span>}
      {detail && <Brief className="small" text={`· ${revealHidden(detail)}`} />}
      {duration && <span className="small">· {duration}</span>}
      {!!item.memories?.length && (
        <span className="tag">{count(item.memories.length, 'memory', 'memories')}</span>
      )}
    </>
  );
}

/** An edit opens at its first changed line, and a read where it began. */
function lineOf({ diff, output }: ToolItem): number | undefined {
  if (!diff) return Number(/^\[Lines (\d+) to .*\]$/m.exec(output)?.[1]) || undefined;
  const { lines } = parseDiff(diff);
  const first = lines.findIndex(({ kind }) => kind === 'added' || kind === 'removed');
  return lines.slice(first).find(({ newNumber }) => newNumber)?.newNumber;
}

/** Beside the line and not in it, since a click on the line unfolds it. */
function OpenFile({ item }: { item: ToolItem }): ReactNode {
  const open = useFileOpener({ path: item.subject, line: lineOf(item) });
  return open && <IconButton icon={SquareArrowOutUpRight} label={`Open ${item.subject}`} onClick={open} />;
}

export const ToolCall = memo(function ToolCall({ item }: { item: ToolItem }): ReactNode {
  const tool = wordingOf(item);
  const { chatId } = useChat();
  const subject = revealHidden(item.subject);
  if (item.status === 'waiting' && item.approval) {
    return (
      <Approval itemId={item.id} question={tool.question} approval={item.approval}>
        {item.diff ? <p className="tool-subject prose">{subject}</p> : <CodeBox>{subject}</CodeBox>}
        {item.diff && <Diff diff={item.diff} />}
        {item.guard && <StoppedNote item={item} />}
      </Approval>
    );
  }

  if (item.plan) return <Plan item={item} steps={item.plan} />;

  const running = item.status === 'running';
  return (
    <div className="tool-row">
      <Fold
        id={item.id}
        startsOpen={(running && item.output !== '') || item.images !== undefined}
        summary={
          <>
            {running ? <LoaderCircle className="spin" role="img" aria-label="Running" /> : <tool.icon />}
            {tool.verb}
            <Brief
              className={FILE_TOOLS.has(item.name) ? 'tool-subject path' : 'tool-subject'}
              text={subject}
            />
            <Result item={item} />
          </>
        }
      >
        {(subject.length > 60 || subject.includes('\n')) && <CodeBox>{subject}</CodeBox>}
        {item.diff && <Diff diff={item.diff} />}
        <Thumbnails chatId={chatId} ids={item.images} />
        {item.output && !(item.images && item.name === 'read_file') && <Output item={item} />}
        {item.memories && <MemoryList refs={item.memories} />}
        {!item.diff && !item.output && !item.memories && (
          <p className="muted">No output{running && ' yet'}.</p>
        )}
      </Fold>
      {FILE_TOOLS.has(item.name) && item.status === 'done' && !item.images && <OpenFile item={item} />}
      {item.guard && item.status === 'denied' && <StoppedNote item={item} />}
      {!!item.passages?.length && <ChatLinks passages={item.passages} />}
    </div>
  );
});
