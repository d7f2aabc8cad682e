import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { LongList } from './long-content.tsx';

interface PageHeaderProps {
  title: string;
  /** The project that the page is about. */
  subject?: string;
  children?: ReactNode;
}

export function PageHeader({ title, subject, children }: PageHeaderProps): ReactNode {
  return (
    <header className="page-header">
      <h1 className="truncate">{title}</h1>
      <span className="page-subject truncate">{subject}</span>
      {children}
    </header>
  );
}

/** The scrolling part of a page, as one readable column. */
export function PageBody({ children }: { children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="page-body" tabIndex={0}>
      <div className="column">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  hint?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, action, children }: SectionProps): ReactNode {
  return (
    <section className="stack">
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          {hint && <p className="muted">{hint}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

interface ListSectionProps<Item> extends Omit<SectionProps, 'children'> {
  items: readonly Item[];
  /** Renders an `li` with a key. */
  children(item: Item): ReactNode;
}

/** A section that is one list, and is left out when that is empty. */
export function ListSection<Item>({ items, children, ...section }: ListSectionProps<Item>): ReactNode {
  if (items.length === 0) return null;
  return (
    <Section {...section}>
      <LongList items={items} className="card">
        {children}
      </LongList>
    </Section>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state">
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
