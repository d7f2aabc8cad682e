import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';

/** Kept outside the component, because rows of a virtual list unmount when they scroll away. */
const useFolds = create<Record<string, boolean>>(() => ({}));

export function unfold(id: string): void {
  useFolds.setState({ [id]: true });
}

interface FoldProps {
  id: string;
  summary: ReactNode;
  /** How it stands until the user says otherwise. */
  startsOpen?: boolean;
  children: ReactNode;
}

/** One line that unfolds. Its content is not rendered, and so asks for nothing, while it is closed. */
export function Fold({ id, summary, startsOpen = false, children }: FoldProps): ReactNode {
  const open = useFolds((folds) => folds[id]) ?? startsOpen;
  return (
    <details
      className="fold"
      open={open}
      onToggle={({ target, currentTarget }) => {
        if (target === currentTarget && currentTarget.open !== open) useFolds.setState({ [id]: !open });
      }}
    >
      <summary>
        {summary}
        <ChevronRight className="chevron" />
      </summary>
      {open && <div className="fold-body">{children}</div>}
    </details>
  );
}
