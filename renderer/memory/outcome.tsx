import type { ReactNode } from 'react';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { type Outcome, usePage } from './page-store.ts';

function OutcomeBanner({ outcome }: { outcome: Outcome }): ReactNode {
  const { undo, dismiss } = usePage();
  return (
    <Banner
      tone={outcome.failed ? 'error' : 'success'}
      actions={outcome.changes && <Button onClick={() => undo(outcome)}>Undo</Button>}
      onDismiss={() => dismiss(outcome)}
    >
      {outcome.text}
    </Banner>
  );
}

/** The last forget that can be undone, and how the last action after it went. */
export function Outcomes(): ReactNode {
  const { outcome, forgets } = usePage();
  const lastForget = forgets.at(-1);
  if (!outcome && !lastForget) return null;
  return (
    // These appear where Forget was, so the second click of a double click would undo or dismiss.
    <div className="banners outcome" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
      {lastForget && <OutcomeBanner outcome={lastForget} />}
      {outcome && <OutcomeBanner outcome={outcome} />}
    </div>
  );
}
