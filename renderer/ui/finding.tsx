import type { ReactNode } from 'react';
import { revealHidden } from './format.ts';

/** Marks a proposal as the agent's own, if it is one. */
export function Finding({ evidence }: { evidence: string | undefined }): ReactNode {
  if (!evidence) return null;
  return (
    <p className="prose muted small">
      <span className="tag">The agent's finding</span> {revealHidden(evidence)}
    </p>
  );
}
