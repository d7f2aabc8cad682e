import type { ReactNode } from 'react';
import { changeSettings, useApp } from '../app/app-store.ts';
import { request, useAction } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { formatMegabytes } from '../ui/format.ts';

/** The download of the embedding model, or why it failed. */
export function SemanticProgress(): ReactNode {
  const status = useApp((state) => state.semantic);
  const action = useAction();
  if (status.state === 'downloading') {
    const { receivedBytes, totalBytes } = status;
    return (
      <div className="stack">
        <progress aria-label="Download" value={receivedBytes} max={totalBytes} />
        <p className="muted small">
          Downloading: {formatMegabytes(receivedBytes)} of {formatMegabytes(totalBytes)}
        </p>
      </div>
    );
  }
  if (status.state !== 'failed') return null;
  return (
    <Banner
      tone="warning"
      actions={
        <Button busy={action.busy} onClick={() => action.run(() => request('settings.retrySemantic', {}))}>
          Try again
        </Button>
      }
    >
      {action.error ?? status.reason}
    </Banner>
  );
}

/** For a project whose memory has outgrown the prompt. */
export function SemanticOffer({ onDismiss }: { onDismiss(): void }): ReactNode {
  const status = useApp((state) => state.semantic);
  const on = useApp((state) => state.settings.semantic);
  const action = useAction();
  if (on || status.state !== 'off') return <SemanticProgress />;
  return (
    <>
      <Banner
        onDismiss={onDismiss}
        actions={
          <Button busy={action.busy} onClick={() => action.run(() => changeSettings({ semantic: true }))}>
            Turn on{status.downloadBytes > 0 && ` (${formatMegabytes(status.downloadBytes)})`}
          </Button>
        }
      >
        Memory has outgrown the prompt. Recall by meaning finds a fact even when your message shares no word
        with it.
      </Banner>
      <Failure of={action} />
    </>
  );
}
