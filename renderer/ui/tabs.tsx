import { type KeyboardEvent, type ReactNode, useId } from 'react';
import { stepFor } from './arrow-keys.ts';

interface TabsProps<Tab extends string> {
  label: string;
  tabs: readonly NoInfer<Tab>[];
  selected: Tab;
  badges?: Partial<Record<Tab, number>>;
  onSelect(tab: NoInfer<Tab>): void;
  /** The selected tab's panel. */
  children: ReactNode;
}

export function Tabs<Tab extends string>(props: TabsProps<Tab>): ReactNode {
  const { label, tabs, selected, badges, onSelect, children } = props;
  const id = useId();

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>): void {
    const index = stepFor(event.key, tabs.indexOf(selected), tabs.length, 'x') ?? -1;
    const tab = tabs[index];
    if (!tab) return;
    onSelect(tab);
    event.currentTarget.querySelectorAll('button')[index]?.focus();
  }

  return (
    <>
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab}
            type="button"
            role="tab"
            aria-selected={tab === selected}
            aria-controls={id}
            tabIndex={tab === selected ? 0 : -1}
            onClick={() => onSelect(tab)}
          >
            {tab}
            {Boolean(badges?.[tab]) && <span className="badge">{badges?.[tab]}</span>}
          </button>
        ))}
      </div>
      <div key={selected} id={id} className="tab-panel" role="tabpanel" aria-label={selected}>
        {children}
      </div>
    </>
  );
}
