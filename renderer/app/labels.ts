import type { MemoryScope, MemoryType } from '../../shared/memory.ts';
import type { ApprovalMode } from '../../shared/settings.ts';

export const MODE_LABELS: Record<ApprovalMode, string> = {
  ask: 'Ask first',
  'accept-edits': 'Accept edits',
  'read-only': 'Read-only',
};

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
