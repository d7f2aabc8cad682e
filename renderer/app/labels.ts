import type { MemoryScope, MemoryType } from '../../shared/memory.ts';
import type { ApprovalMode } from '../../shared/settings.ts';

export const MODE_LABELS: Record<ApprovalMode, string> = {
  'read-only': 'Read-only',
  ask: 'Ask first',
  'accept-edits': 'Accept edits',
  auto: 'Auto',
};

export const AUTO_WARNING =
  'Auto runs commands, edits and web requests without asking, with all your rights. A mistake, or an instruction hidden in a file or a page, can delete or leak your data.';

export const TYPE_LABELS: Record<MemoryType, string> = {
  user: 'User',
  feedback: 'Feedback',
  project: 'Project',
  reference: 'Reference',
};

export const SCOPE_LABELS: Record<MemoryScope, string> = {
  project: 'This project',
  personal: 'Personal',
};
