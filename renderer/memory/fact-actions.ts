import {
  type MemoryChange,
  type MemoryRef,
  type MemoryScope,
  type MemoryType,
  refOf,
} from '../../shared/memory.ts';
import { TYPE_LABELS } from '../app/labels.ts';
import { request } from '../app/request.ts';
import { count } from '../ui/format.ts';
import { usePage } from './page-store.ts';

interface FactActions {
  pin(pinned: boolean): Promise<void>;
  retype(type: MemoryType): Promise<void>;
  move(scope: MemoryScope): Promise<void>;
  forget(): Promise<void>;
}

/** What can be done to one memory or to many alike. Each is reported on the page, with Undo. */
export function useFactActions(): (memories: MemoryRef[]) => FactActions {
  const { projectId, perform, report } = usePage();

  /** Counts what went, which is nothing when the same memory is asked for twice. */
  function reportForgotten(changes: MemoryChange[]): void {
    if (changes.length === 0) return;
    const kind = changes.every(({ scope }) => scope === 'personal') ? 'personal ' : '';
    report(`Forgot ${count(changes.length, `${kind}memory`, `${kind}memories`)}.`, changes);
  }

  return (memories) => {
    const target = { projectId, refs: memories.map(refOf) };
    const amount = count(memories.length, 'memory', 'memories');
    return {
      pin: (pinned) =>
        perform(
          request('memory.mark', { ...target, pinned }),
          `${pinned ? 'Pinned' : 'Unpinned'} ${amount}.`,
        ),
      retype: (type) =>
        perform(request('memory.mark', { ...target, type }), `Changed ${amount} to ${TYPE_LABELS[type]}.`),
      move: (scope) =>
        perform(
          request('memory.move', { ...target, scope }),
          scope === 'personal'
            ? `Moved ${amount} to personal scope, for all your projects.`
            : `Moved ${amount} into this project.`,
        ),
      forget: () => perform(request('memory.forget', target).then(reportForgotten)),
    };
  };
}
