import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from './button.tsx';

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

interface BannerProps {
  tone?: keyof typeof ICONS;
  children: ReactNode;
  actions?: ReactNode;
  onDismiss?(): void;
}

/** A message, with the actions that answer it. */
export function Banner({ tone = 'info', children, actions, onDismiss }: BannerProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`banner ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="banner-body">
        <div className="banner-text">{children}</div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** The failure of an action or a query, if it has one. A query can be tried again. */
export function Failure({ of }: { of: { error?: string; reload?(): void } }): ReactNode {
  if (!of.error) return null;
  return (
    <Banner tone="error" actions={of.reload && <Button onClick={of.reload}>Try again</Button>}>
      {of.error}
    </Banner>
  );
}
