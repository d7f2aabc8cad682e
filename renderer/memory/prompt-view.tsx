import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MemoryOverview } from '../../shared/memory.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { CodeBox } from '../ui/code-box.tsx';
import { formatNumber } from '../ui/format.ts';
import { EmptyState, PageBody, Section } from '../ui/page.tsx';
import { NO_FILTER, usePage } from './page-store.ts';

export function BudgetMeter({
  prompt: { tokens, budget, leftOut },
}: Pick<MemoryOverview, 'prompt'>): ReactNode {
  const { set } = usePage();
  const amount = `${formatNumber(tokens)} of ${formatNumber(budget)} tokens`;
  return (
    <div className="budget">
      <meter aria-label="Prompt budget" aria-valuetext={amount} value={tokens} max={budget} />
      <span>{amount} in the prompt</span>
      {leftOut > 0 && (
        <Button
          look="link"
          title="These are sent only when they bear on a message"
          onClick={() => set({ tab: 'Facts', filter: { ...NO_FILTER, placement: 'recall' } })}
        >
          {formatNumber(leftOut)} left to recall
        </Button>
      )}
    </div>
  );
}

export function PromptView({ overview: { prompt } }: { overview: MemoryOverview }): ReactNode {
  if (!prompt.text) {
    return (
      <EmptyState icon={Eye} title="Memory adds nothing to the prompt yet">
        Save a fact, and the exact text that the model gets will show here.
      </EmptyState>
    );
  }
  return (
    <PageBody>
      <Section
        title="The exact text that a new chat starts with"
        hint="Each message also brings the facts that bear on it, unless they are here in full. Pin a fact to keep it here."
        action={<CopyButton text={prompt.text} label="Copy the text" />}
      >
        <BudgetMeter prompt={prompt} />
        <CodeBox className="prompt-text">{prompt.text}</CodeBox>
      </Section>
    </PageBody>
  );
}
