import { Circle, CircleCheck, CircleDot, ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PlanStep, ToolItem } from '../../../shared/chat.ts';
import { Fold } from '../../ui/fold.tsx';
import { useTranscript } from '../transcript-store.ts';

const MARKS = {
  pending: { icon: Circle, label: 'To do' },
  in_progress: { icon: CircleDot, label: 'In progress' },
  completed: { icon: CircleCheck, label: 'Done' },
};

/** Only the latest plan stands open, so a chat shows one list being ticked off. */
export function Plan({ item, steps }: { item: ToolItem; steps: PlanStep[] }): ReactNode {
  const isLatest = useTranscript(
    ({ items }) => items?.findLast((other) => other.kind === 'tool' && other.plan)?.id === item.id,
  );
  return (
    <Fold id={item.id} startsOpen={isLatest} icon={ListChecks} summary={`Plan · ${item.subject}`}>
      <ol className="plan" aria-label="Plan">
        {steps.map(({ step, status }, at) => {
          const mark = MARKS[status];
          return (
            <li key={at} className={`line ${status}`}>
              <mark.icon role="img" aria-label={mark.label} />
              <span className="prose">{step}</span>
            </li>
          );
        })}
      </ol>
    </Fold>
  );
}
