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
  Search,
  SquareTerminal,
  Wrench,
} from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { ToolItem } from '../../shared/chat.ts';
import { Diff } from '../ui/code/diff.tsx';
import { CodeBox } from '../ui/code-box.tsx';
import { Fold } from '../ui/fold.tsx';
import { revealHidden } from '../ui/format.ts';
import { LongText } from '../ui/long-content.tsx';
import { Approval } from './approval.tsx';
import { Plan } from './plan.tsx';
import { MemoryList } from './receipts/memory-list.tsx';

const TOOLS = new Map<string, { verb: string; icon: LucideIcon; question: string }>([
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
  ['recall', { verb: 'Recall', icon: Brain, question: 'Search memory for this?' }],
]);

const ENDINGS: Partial<Record<ToolItem['status'], string>> = {
  failed: 'Failed',
  denied: 'Denied',
  stopped: 'Stopped',
};
const LIVE_TAIL = 8_000;
const LINE_LENGTH = 300;

/** While a command runs, its newest lines stay in view. */
function Output({ text, live }: { text: string; live: boolean }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    if (live && text) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [live, text]);
  return (
    <CodeBox ref={box}>{live ? text.slice(-LIVE_TAIL) : <LongText text={text} limit={30_000} />}</CodeBox>
  );
}

export function ToolCall({ item }: { item: ToolItem }): ReactNode {
  const tool = TOOLS.get(item.name) ?? { verb: item.name, icon: Wrench, question: `Use ${item.name}?` };
  const subject = revealHidden(item.subject);
  if (item.status === 'waiting' && item.approval) {
    return (
      <Approval itemId={item.id} question={tool.question} approval={item.approval}>
        {item.diff ? <p className="tool-subject prose">{subject}</p> : <CodeBox>{subject}</CodeBox>}
        {item.diff && <Diff diff={item.diff} />}
      </Approval>
    );
  }

  if (item.plan) return <Plan item={item} steps={item.plan} />;

  const running = item.status === 'running';
  const ending = ENDINGS[item.status];
  return (
    <Fold
      id={item.id}
      startsOpen={running && item.output !== ''}
      summary={
        <>
          {running ? <LoaderCircle className="spin" role="img" aria-label="Running" /> : <tool.icon />}
          {tool.verb}
          <span className="tool-subject truncate">{subject.slice(0, LINE_LENGTH)}</span>
          {ending && <span className={item.status === 'failed' ? 'tag removed' : 'tag'}>{ending}</span>}
          {item.denialReason && <span className="truncate">{item.denialReason}</span>}
        </>
      }
    >
      {(subject.length > 60 || subject.includes('\n')) && <CodeBox>{subject}</CodeBox>}
      {item.diff && <Diff diff={item.diff} />}
      {item.output && <Output text={item.output} live={running} />}
      {item.memories && <MemoryList refs={item.memories} />}
      {!item.diff && !item.output && !item.memories && <p className="muted">No output{running && ' yet'}.</p>}
    </Fold>
  );
}
