import * as z from 'zod';
import type { AppState, MenuCommand } from './app-state.ts';
import type { ChatItem, ChatPassageRef, WaitingMessage } from './chat.ts';
import type { ErrorCode } from './errors.ts';
import type { RestoreReport, UndoDoubt } from './file-changes.ts';
import type { EarlierCalls, GuardOffer, GuardRule } from './guard.ts';
import type { LearningView } from './learning.ts';
import { savedServerSchema } from './mcp.ts';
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
} from './memory.ts';
import {
  AGENT_IDS,
  type AgentStatus,
  type CatchUpOffer,
  type CatchUpRun,
  type SettingsChange,
} from './other-agents.ts';
import { IMAGE_ID } from './parts.ts';
import { approvalMode, keyStorage, modelChoice, profileSchema, settingsSchema } from './settings.ts';
import type { UsageRow } from './usage.ts';

/** A channel: the schema of its payload, and the type of its result, which exists for the compiler only. */
function request<Result = void>() {
  return <Shape extends z.ZodRawShape>(shape: Shape) =>
    ({ payload: z.object(shape) }) as { payload: z.ZodObject<Shape>; result: Result };
}

const id = z.string().min(1).max(2_000);
const project = { projectId: id };
const chat = { chatId: id };
/** A turn's summary of changed files. Only the paths that it lists can be asked for. */
const turnChanges = { ...chat, itemId: id };
/** A path that a chat names. Only a regular file inside the project is answered for. */
const projectFile = { ...project, path: z.string().min(1).max(4_096) };
const message = { ...chat, text: z.string(), images: z.array(z.string().regex(IMAGE_ID)).optional() };
const agentWish = { agent: z.enum(AGENT_IDS), connect: z.boolean() };
const scope = z.enum(MEMORY_SCOPES);
const type = z.enum(MEMORY_TYPES);
const ref = z.object({ scope, id });
const refs = z.array(ref);
const change = z.object({
  action: z.enum(['saved', 'merged', 'updated', 'removed', 'forgotten', 'proposed']),
  ref: ref.optional(),
  key: id.optional(),
});
const rule = z.object({ command: z.string(), text: z.string(), files: z.string() }).partial();
const guardedCall = z.union([
  z.object({ command: z.string() }),
  z.object({ path: id, added: z.array(z.string()) }),
]);
const receiptAction = z.discriminatedUnion('type', [
  z.object({ type: z.literal('undo'), index: z.int().optional() }),
  z.object({ type: z.literal('decide'), index: z.int(), accept: z.boolean() }),
  z.object({ type: z.literal('replace'), ref }),
  z.object({ type: z.literal('forget'), refs }),
  z.object({ type: z.literal('guard'), rule }),
  z.object({ type: z.literal(['confirm', 'dismiss']) }),
]);
const approvalAnswer = z.union([
  z.object({ choice: z.literal('allow') }),
  z.object({ choice: z.literal('always'), prefixes: z.array(z.string().max(10_000)).optional() }),
  z.object({ choice: z.literal('deny'), reason: z.string().max(4_000).optional() }),
]);
const mcpServer = savedServerSchema.omit({ secretNames: true });
/** With no `key`, the saved one is used, as long as the profile still points at the same origin. */
const profileForm = { profile: profileSchema, key: z.string().max(10_000).optional() };

export interface ImportOffer {
  id: string;
  format: ImportFormat;
  /** For showing only. */
  path: string;
  preview: ImportReport;
}

export interface ChatMatch extends ChatPassageRef {
  title: string;
  project: string;
  excerpt: string;
}

export const requests = {
  'app.state': request<AppState>()({}),
  'app.dismissAlert': request()({ alertId: id }),
  'app.openLink': request()({ url: z.url({ protocol: /^https?$/ }) }),
  /** Whether the chat is the page on screen. */
  'app.showsChat': request()({ shown: z.boolean() }),
  'app.copy': request()({ text: z.string() }),

  'settings.change': request()({
    patch: settingsSchema.omit({ profiles: true, semanticFolder: true }).partial(),
  }),
  /** Shows the folder dialog; with `pick: false`, goes back to the downloaded model. */
  'settings.semanticFolder': request()({ pick: z.boolean() }),
  'settings.retrySemantic': request()({}),
  /** The first profile becomes the active one. An empty key removes the saved one. */
  'profile.save': request()({ ...profileForm, keyStorage }),
  'profile.delete': request()({ profileId: id }),
  'profile.test': request<{ message: string; window?: number }>()(profileForm),
  'profile.models': request<string[]>()({
    ...profileForm,
    profile: profileSchema
      .pick({ id: true, baseUrl: true, preset: true, protocol: true })
      .partial({ preset: true }),
  }),
  /** `secrets` are lines of variables or headers. Without them, the saved ones stay. */
  'mcp.save': request()({ server: mcpServer, secrets: z.string().max(50_000).optional(), keyStorage }),
  'mcp.delete': request()({ name: id }),
  'mcp.decide': request()({ ...project, key: id, allow: z.boolean() }),
  'mcp.restart': request()({ ...project, name: z.string() }),
  /** The same for a saved profile, or the environment's. */
  'profile.listedModels': request<string[]>()({ profileId: id }),
  'agents.status': request<AgentStatus[]>()({}),
  'agents.preview': request<SettingsChange>()(agentWish),
  /** Connecting also turns Memory on. */
  'agents.apply': request()(agentWish),
  'catchUp.offer': request<CatchUpOffer & { provider?: string }>()(project),
  /** `provider` and `total` are those of the offer that the user saw. Starting also turns Memory on. */
  'catchUp.start': request()({ ...project, provider: z.string().optional(), total: z.int().min(0) }),
  /** The one that runs, or the last since the app started. */
  'catchUp.run': request<CatchUpRun | null>()(project),
  'catchUp.stop': request()(project),
  'usage.rows': request<UsageRow[]>()({}),

  /** Shows the folder dialog, and selects a chat in the folder that was chosen. */
  'project.open': request()({}),
  'project.select': request()(project),
  /** Takes it off the list. Its chats and memory stay, and return when the folder is opened again. */
  'project.showFirstSteps': request()({ ...project, shown: z.boolean() }),
  'project.close': request()(project),
  'project.relink': request()({ ...project, relinkId: id, accept: z.boolean() }),
  /** Takes back every "Not this project". */
  'project.offerRelinks': request()(project),
  /** Paths for `@`, best match first. */
  'project.files': request<string[]>()({ ...project, query: z.string().max(500) }),
  'project.hasFile': request<boolean>()(projectFile),
  'project.readFile': request<string>()(projectFile),
  /** Selects it in the file manager. It is never opened, which could run it. */
  'project.revealFile': request()(projectFile),
  /** A dropped file's path from the project's root, or null if it lies outside. */
  'project.pathInside': request<string | null>()({ ...project, path: z.string() }),
  'project.allowed': request<{ key: string; text: string }[]>()(project),
  'project.revoke': request()({ ...project, key: z.string() }),

  'chat.create': request()(project),
  'chat.select': request()(chat),
  'chat.load': request<{ items: ChatItem[]; draft: string; draftImages?: string[] }>()(chat),
  'chat.rename': request()({ ...chat, title: z.string().trim().min(1).max(200) }),
  'chat.delete': request()(chat),
  'chat.draft': request()(message),
  /** Stores an image with the chat. The result is its id, for a draft or a message. */
  'chat.addImage': request<string>()({ ...chat, name: z.string(), bytes: z.instanceof(Uint8Array) }),
  /** Resolves once the message is in the transcript, or waits for the next step. On an error, the composer keeps it. */
  'chat.send': request()(message),
  /** Withdraws a waiting message, or all of them. The result has those that still waited. */
  'chat.takeBack': request<WaitingMessage[]>()({ ...chat, messageId: id.optional() }),
  /** Sets a message and what follows it aside, and sends this text in its place. */
  'chat.edit': request()({ ...message, itemId: id }),
  'chat.diff': request<string>()({ ...turnChanges, path: z.string() }),
  /** With doubts, nothing was reverted. */
  'chat.undo': request<RestoreReport & { doubts: UndoDoubt[] }>()({
    ...turnChanges,
    paths: z.array(z.string()),
    confirmed: z.boolean(),
  }),
  'chat.redo': request<RestoreReport>()({ ...turnChanges, paths: z.array(z.string()).optional() }),
  'chat.stop': request()(chat),
  /** Goes on with a turn that failed or was stopped. */
  'chat.retry': request()(chat),
  /** The end of a background command's output. */
  'chat.commandOutput': request<string>()({ ...chat, id: z.int() }),
  'chat.stopCommand': request()({ ...chat, id: z.int() }),
  'chat.dismissCommand': request()({ ...chat, id: z.int() }),
  /** Pauses or resumes. In a chat whose memory is off, `on` also turns on the switch in Settings. */
  'chat.setMemory': request()({ ...chat, on: z.boolean() }),
  'chat.setMode': request()({ ...chat, mode: approvalMode }),
  /** It counts from the next turn, and new chats start with it. */
  'chat.setModel': request()({ ...chat, choice: modelChoice }),
  'chat.approve': request()({ ...chat, itemId: id, answer: approvalAnswer }),
  'chat.act': request()({ ...chat, itemId: id, action: receiptAction }),
  'chat.guardOffers': request<GuardOffer[]>()({ ...chat, itemId: id }),
  /** Lets the call that a guard stopped through once, and tells the model so. */
  'chat.allowOnce': request()({ ...chat, itemId: id }),
  'chat.search': request<ChatMatch[]>()({ query: z.string().max(500) }),
  /** Shows the save dialog. The result is the file, or null if the user cancelled. */
  'chat.export': request<string | null>()(chat),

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
  'memory.reset': request<MemoryChange[]>()(project),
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
  /** The diff that moving it into the instruction file would make. `base` goes back with `memory.share`. */
  'memory.previewShare': request<{ file: string; diff: string; base: string }>()({ ...project, ref }),
  'memory.share': request()({ ...project, ref, base: id }),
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

export type Channel = keyof typeof requests;
export type Payload<C extends Channel> = z.infer<(typeof requests)[C]['payload']>;
export type Result<C extends Channel> = (typeof requests)[C]['result'];

/** A thrown error would cross as bare text, so failures travel as values. */
export type Reply<T> = { ok: true; value: T } | { ok: false; code: ErrorCode; message: string };

export type AppEvent =
  | { type: 'state'; state: AppState }
  /** Replaces the item with this id. A new one goes before `beforeId`, or else at the end. */
  | { type: 'item'; chatId: string; item: ChatItem; beforeId?: string }
  | { type: 'memory-changed'; projectId: string }
  | { type: 'learning-changed'; projectId: string }
  | { type: 'usage-changed' }
  | { type: 'menu'; command: MenuCommand };

/** `window.tacit` in the renderer. */
export interface Bridge {
  request<C extends Channel>(channel: C, payload: Payload<C>): Promise<Reply<Result<C>>>;
  /** Empty for a file that is not on disk, such as a pasted screenshot. */
  pathOf(file: File): string;
  listen(listener: (event: AppEvent) => void): () => void;
}
