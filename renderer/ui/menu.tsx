import { Ellipsis, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { stepFor } from './arrow-keys.ts';
import { IconButton } from './button.tsx';

interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run(): void;
}

/** A "more" button. The native popover places the menu, and closes it on Escape or a click outside. */
export function Menu({ label, items }: { label: string; items: (MenuItem | false)[] }): ReactNode {
  const id = useId();
  const ref = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  useEffect(() => {
    if (open) ref.current?.querySelector('button')?.focus();
  }, [open]);

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>): void {
    if (event.key === 'Tab') event.currentTarget.hidePopover();
    const entries: Element[] = [...event.currentTarget.children];
    const next = entries[stepFor(event.key, entries.indexOf(event.target as Element), entries.length) ?? -1];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  }

  return (
    <span className="menu-holder">
      <IconButton
        icon={Ellipsis}
        label={label}
        popoverTarget={id}
        aria-haspopup="menu"
        aria-expanded={open}
      />
      <div
        ref={ref}
        id={id}
        popover="auto"
        role="menu"
        className="menu"
        aria-label={label}
        onToggle={(event) => setOpen(event.newState === 'open')}
        onKeyDown={onKeyDown}
      >
        {open &&
          items
            .filter((item) => item !== false)
            .map(({ label, icon: Icon, danger, run }) => (
              <button
                key={label}
                type="button"
                role="menuitem"
                tabIndex={-1}
                className={danger ? 'danger-text' : undefined}
                onClick={() => {
                  ref.current?.hidePopover();
                  run();
                }}
              >
                <Icon />
                {label}
              </button>
            ))}
      </div>
    </span>
  );
}
