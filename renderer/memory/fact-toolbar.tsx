import { Eraser, Folder, ListChecks, Pin, PinOff, Search, User, Users, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MemoryRef, MemoryScope, MemoryType } from '../../shared/memory.ts';
import { SCOPE_LABELS, TYPE_LABELS } from '../app/labels.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { formatNumber } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';
import { useFactActions } from './fact-actions.ts';
import { type Filter, usePage } from './page-store.ts';

export function FilterBar(): ReactNode {
  const { filter, set } = usePage();
  const narrow = (patch: Partial<Filter>): void => set({ filter: { ...filter, ...patch } });
  return (
    <div className="fact-toolbar">
      <div className="search-field">
        <Search />
        <input
          type="search"
          aria-label="Search memories"
          placeholder="Search"
          maxLength={2_000}
          value={filter.query}
          onChange={(event) => narrow({ query: event.target.value })}
        />
      </div>
      <Select<MemoryType | ''>
        aria-label="Filter by type"
        value={filter.type ?? ''}
        options={{ '': 'All types', ...TYPE_LABELS }}
        onChange={(type) => narrow({ type: type || undefined })}
      />
      <Select<MemoryScope | ''>
        aria-label="Filter by scope"
        value={filter.scope ?? ''}
        options={{ '': 'All scopes', ...SCOPE_LABELS }}
        onChange={(scope) => narrow({ scope: scope || undefined })}
      />
      <Select
        aria-label="Sort"
        value={filter.sort}
        disabled={filter.query.trim() !== ''}
        options={
          filter.query.trim()
            ? { [filter.sort]: 'Best match' }
            : { newest: 'Newest', oldest: 'Oldest', title: 'By title', 'last-given': 'Last given' }
        }
        onChange={(sort) => narrow({ sort })}
      />
      {filter.placement && (
        <Button icon={X} title="Show all again" onClick={() => narrow({ placement: undefined })}>
          Left to recall
        </Button>
      )}
    </div>
  );
}

interface BulkBarProps {
  checked: MemoryRef[];
  onCheckAll(): void;
  onClear(): void;
}

export function BulkBar({ checked, onCheckAll, onClear }: BulkBarProps): ReactNode {
  const { set } = usePage();
  const share = (): void => set({ dialog: { name: 'share', refs: checked, onMoved: onClear } });
  const actions = useFactActions()(checked);
  const move = (scope: MemoryScope): Promise<void> => actions.move(scope).then(onClear);
  const has = (scope: MemoryScope): boolean => checked.some((ref) => ref.scope === scope);
  return (
    <section className="fact-toolbar bulk" aria-label="Selection">
      <IconButton icon={X} label="Clear the selection" onClick={onClear} />
      <strong>{formatNumber(checked.length)} selected</strong>
      <IconButton icon={ListChecks} label="Select all" onClick={onCheckAll} />
      <span className="spacer" />
      <IconButton icon={Pin} label="Pin" onClick={() => actions.pin(true)} />
      <IconButton icon={PinOff} label="Unpin" onClick={() => actions.pin(false)} />
      {has('project') && (
        <IconButton icon={User} label="Use in all projects" onClick={() => move('personal')} />
      )}
      {has('personal') && (
        <IconButton icon={Folder} label="Use in this project only" onClick={() => move('project')} />
      )}
      <IconButton icon={Users} label="Move to AGENTS.md…" onClick={share} />
      <Select<MemoryType | ''>
        aria-label="Change the type"
        value=""
        options={{ '': 'Type…', ...TYPE_LABELS }}
        onChange={(type) => type && actions.retype(type)}
      />
      <Button once icon={Eraser} onClick={() => actions.forget().then(onClear)}>
        Forget
      </Button>
    </section>
  );
}
