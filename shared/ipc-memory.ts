// The requests about a project's memory, and what it has learned.
import * as z from 'zod';
import type { EarlierCalls, GuardRule } from './guard.ts';
import { id, project, request } from './ipc-channel.ts';
import type { LearningView } from './learning.ts';
import {
  type ChangeStatus,
  type HistoryEntry,
  type ImportFormat,
  type ImportReport,
  MEMORY_SCOPES,
  MEMORY_TYPES,
  type Memory,
  type MemoryChange,
  type MemoryOverview,
  type MemoryRow,
  type SharePreview,
} from './memory.ts';

const scope = z.enum(MEMORY_SCOPES);
const type = z.enum(MEMORY_TYPES);
export const ref = z.object({ scope, id });
export const refs = z.array(ref);
const change = z.object({
  action: z.enum(['saved', 'merged', 'updated', 'removed', 'forgotten', 'proposed']),
  ref: ref.optional(),
  key: id.optional(),
});
export const rule = z.object({ command: z.string(), text: z.string(), files: z.string() }).partial();
const guardedCall = z.union([
  z.object({ command: z.string() }),
  z.object({ path: id, added: z.array(z.string()) }),
]);

export interface ImportOffer {
  id: string;
  format: ImportFormat;
  /** For showing only. */
  path: string;
  preview: ImportReport;
}

export const memoryRequests = {
  /** Null for each that is gone. */
  'memory.lookup': request<(Memory | null)[]>()({ ...project, refs }),
  'memory.describe': request<ChangeStatus[]>()({ ...project, changes: z.array(change) }),
  'memory.overview': request<MemoryOverview>()(project),
  /** A slice of the rows that match. With a query, the order is by relevance. */
  'memory.rows': request<{ rows: MemoryRow[]; total: number }>()({
    ...project,
    query: z.string().max(2_000),
    type: type.optional(),
    scope: scope.optional(),
    placement: z.enum(['full', 'line', 'recall']).optional(),
    sort: z.enum(['newest', 'oldest', 'title', 'last-given']),
    offset: z.int().min(0),
    limit: z.int().min(1),
  }),
  'memory.history': request<HistoryEntry[]>()({ ...project, ref: ref.optional() }),
  'memory.add': request<MemoryChange[]>()({ ...project, content: z.string(), type, scope }),
  /** Fails with `conflict` when the memory is no longer at `version`. */
  'memory.edit': request<MemoryChange[]>()({
    ...project,
    ref,
    version: id,
    content: z.string(),
    tags: z.array(z.string()),
  }),
  'memory.mark': request<MemoryChange[]>()({
    ...project,
    refs,
    type: type.optional(),
    pinned: z.boolean().optional(),
  }),
  /** Null takes the guard off. */
  'memory.guard': request<MemoryChange[]>()({
    ...project,
    ref,
    guard: rule.extend({ off: z.literal(true).optional() }).nullable(),
  }),
  'memory.suggestGuard': request<GuardRule | null>()({ ...project, ref }),
  'memory.tryGuard': request<boolean>()({ ...project, rule, call: guardedCall }),
  'memory.earlierCalls': request<EarlierCalls>()({ ...project, rule, exceptItemId: id.optional() }),
  'memory.move': request<MemoryChange[]>()({ ...project, refs, scope }),
  'memory.forget': request<MemoryChange[]>()({ ...project, refs }),
  /** Unless it is meant `everywhere`, a project that syncs stops doing so. */
  'memory.reset': request<MemoryChange[]>()({ ...project, everywhere: z.boolean().optional() }),
  'memory.undo': request()({ ...project, changes: z.array(change) }),
  'memory.restore': request<MemoryChange[]>()({ ...project, scope, key: id }),
  'memory.decide': request<MemoryChange[]>()({ ...project, key: id, accept: z.boolean() }),
  /** "Still true" for one memory, "Keep both" for two. */
  'memory.keep': request()({
    ...project,
    seen: z
      .array(ref.extend({ version: id }))
      .min(1)
      .max(2),
  }),
  /** Opens the memory's file, or with no `ref` the directory. */
  'memory.open': request()({ ...project, ref: ref.optional() }),
  /** Its `base` goes back with `memory.share`. */
  'memory.previewShare': request<SharePreview>()({ ...project, refs }),
  'memory.share': request()({ ...project, refs, base: id }),
  /** What other tools hold for this project; with `pick`, the file that the user chooses in a dialog. */
  'memory.importOffers': request<ImportOffer[]>()({ ...project, pick: z.boolean() }),
  'memory.import': request<ImportReport>()({ ...project, offerId: id }),
  /** Shows the save dialog. The result is the file, or null if the user cancelled. */
  'memory.export': request<string | null>()({
    ...project,
    format: z.enum(['json', 'markdown']),
    personal: z.boolean(),
  }),

  /** Also marks the candidates as seen. */
  'learning.view': request<LearningView>()(project),
  /** Rejecting an accepted rule deletes it. */
  'learning.decide': request()({ ...project, keys: z.array(id), accept: z.boolean() }),
  'learning.open': request()(project),
  /** Deletes one project's learning files, or with no id every listed project's. */
  'learning.delete': request()({ projectId: id.optional() }),
};
