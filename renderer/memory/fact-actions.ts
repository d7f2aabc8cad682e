import { type MemoryRef, type MemoryScope, type MemoryType, refOf } from '../../shared/memory.ts';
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
  const { projectId, perform } = usePage();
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
      forget: () => perform(request('memory.forget', target), `Forgot ${amount}.`),
    };
  };
}
