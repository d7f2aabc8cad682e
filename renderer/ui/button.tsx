import { Check, Copy, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import { attempt } from '../app/app-store.ts';
import { request } from '../app/request.ts';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'danger' | 'quiet' | 'link';
  icon?: LucideIcon;
  /** Ignores clicks, but unlike `disabled` keeps the keyboard focus. */
  busy?: boolean;
  /** Ignores the second click of a double click, for a button that another takes the place of. */
  once?: boolean;
}

export function Button({
  look = 'plain',
  icon: Icon,
  busy,
  once,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      {...rest}
      className={`button ${look} ${rest.className ?? ''}`}
      aria-disabled={busy || undefined}
      onClick={(event) =>
        busy || (once && event.detail > 1) ? event.preventDefault() : rest.onClick?.(event)
      }
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button look="quiet" {...rest} className="icon-only" aria-label={label} title={label} />;
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1_500);
    return () => clearTimeout(timer);
  }, [copied]);

  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? 'Copied' : label}
      onClick={() => attempt(request('app.copy', { text }).then(() => setCopied(true)))}
    />
  );
}
