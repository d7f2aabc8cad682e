import { type ReactNode, useEffect } from 'react';

interface OptionListProps {
  id: string;
  label: string;
  options: { key: string; content: ReactNode }[];
  active: number;
  onPick(index: number): void;
}

export function optionId(listId: string, index: number): string {
  return `${listId}-${index}`;
}

/** Suggestions for a text field. The field keeps the focus, and its keys move `active`. */
export function OptionList({ id, label, options, active, onPick }: OptionListProps): ReactNode {
  useEffect(() => {
    document.getElementById(optionId(id, active))?.scrollIntoView({ block: 'nearest' });
  }, [id, active]);

  return (
    <div id={id} className="option-list" role="listbox" aria-label={label} tabIndex={0}>
      {options.map(({ key, content }, index) => (
        <button
          key={key}
          id={optionId(id, index)}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(index)}
        >
          {content}
        </button>
      ))}
    </div>
  );
}
