import type { ReactNode } from 'react';
import type { Rule } from '../../shared/learning.ts';
import { Fold } from '../ui/fold.tsx';
import { count } from '../ui/format.ts';
import { LongList } from '../ui/long-content.tsx';
import { TickedText } from '../ui/ticked-text.tsx';

interface RuleEntryProps {
  rule: Rule;
  showEvidence?: boolean;
  /** The buttons. */
  children: ReactNode;
}

export function RuleEntry({ rule, showEvidence, children }: RuleEntryProps): ReactNode {
  const days = rule.days > 0 ? ` on ${count(rule.days, 'day')}` : '';
  return (
    <li>
      <div className="row">
        <p className="grow prose">
          <TickedText text={rule.text} />{' '}
          {rule.auto && (
            <span className="tag accent" title="Promoted by its evidence. It retires if none follows.">
              auto
            </span>
          )}
        </p>
        {children}
      </div>
      {rule.evidence.length > 0 && (
        <Fold
          id={`rule ${rule.key}`}
          startsOpen={showEvidence}
          summary={`Evidence: seen ${count(rule.sightings, 'time')}${days}`}
        >
          <DatedLines lines={rule.evidence} step={5} />
        </Fold>
      )}
    </li>
  );
}

export function DatedLines({ lines, step }: { lines: Rule['evidence']; step: number }): ReactNode {
  return (
    <LongList items={lines} step={step} className="dated-lines">
      {({ day, text }, index) => (
        <li key={index}>
          <time className="muted small">{day}</time>
          <span className="prose">
            <TickedText text={text} />
          </span>
        </li>
      )}
    </LongList>
  );
}
