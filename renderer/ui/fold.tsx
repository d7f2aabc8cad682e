import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';

/** Kept outside the component, because rows of a virtual list unmount when they scroll away. */
const useFolds = create<Record<string, boolean>>(() => ({}));

export function unfold(id: string): void {
  useFolds.setState({ [id]: true });
}

interface FoldProps {
  id: string;
  icon?: LucideIcon;
  summary: ReactNode;
  /** How it stands until the user says otherwise. */
  startsOpen?: boolean;
  children: ReactNode;
}

/** One line that unfolds. Its content is not rendered, and so asks for nothing, while it is closed. */
export function Fold({ id, icon: Icon, summary, startsOpen = false, children }: FoldProps): ReactNode {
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
        {Icon && <Icon />}
        {typeof summary === 'string' ? <span className="truncate">{summary}</span> : summary}
        <ChevronRight className="chevron" />
      </summary>
      {open && <div className="fold-body">{children}</div>}
    </details>
  );
}
