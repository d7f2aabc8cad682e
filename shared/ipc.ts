import * as z from 'zod';
import type { AppState, MenuCommand } from './app-state.ts';
import type { ChatItem, ChatPassageRef } from './chat.ts';
import type { WaitingMessage } from './chat-info.ts';
import type { ErrorCode } from './errors.ts';
import type { RestoreReport, UndoDoubt } from './file-changes.ts';
import type { GuardOffer } from './guard.ts';
import { id, project, request } from './ipc-channel.ts';
import { memoryRequests, ref, refs, rule } from './ipc-memory.ts';
import { savedServerSchema } from './mcp.ts';
import {
  AGENT_IDS,
  type AgentStatus,
  type CatchUpOffer,
  type CatchUpRun,
  type SettingsChange,
} from './other-agents.ts';
import { IMAGE_ID } from './parts.ts';
import { approvalMode, keyStorage, modelChoice, profileSchema, settingsSchema } from './settings.ts';
import { MISSING_ANSWERS, type Pairing } from './sync.ts';
import type { UsageRow } from './usage.ts';

const chat = { chatId: id };
/** A turn's summary of changed files. Only the paths that it lists can be asked for. */
const turnChanges = { ...chat, itemId: id };
/** A path that a chat names. Only a regular file inside the project is answered for. */
const projectFile = { ...project, path: z.string().min(1).max(4_096) };
const message = { ...chat, text: z.string(), images: z.array(z.string().regex(IMAGE_ID)).optional() };
const agentWish = { agent: z.enum(AGENT_IDS), connect: z.boolean() };
/** Without a project, it is personal memory. */
const syncedStore = { projectId: id.optional() };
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
  /** The same for a saved profile, or the environment's. */
  'profile.listedModels': request<string[]>()({ profileId: id }),
  /** `secrets` are lines of variables or headers. Without them, the saved ones stay. */
  'mcp.save': request()({ server: mcpServer, secrets: z.string().max(50_000).optional(), keyStorage }),
  'mcp.delete': request()({ name: id }),
  'mcp.decide': request()({ ...project, key: id, allow: z.boolean() }),
  'mcp.restart': request()({ ...project, name: z.string() }),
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

  'sync.chooseRemote': request()({ url: z.string().max(2_000) }),
  'sync.disconnect': request()({}),
  'sync.pairing': request<Pairing>()(project),
  'sync.turnOn': request()({ ...syncedStore, pair: id.optional() }),
  'sync.turnOff': request()(syncedStore),
  'sync.now': request()({}),
  'sync.answer': request()({ ...syncedStore, missing: z.enum(MISSING_ANSWERS) }),
  'usage.rows': request<UsageRow[]>()({}),

  /** Shows the folder dialog, and selects a chat in the folder that was chosen. */
  'project.open': request()({}),
  'project.select': request()(project),
  'project.showFirstSteps': request()({ ...project, shown: z.boolean() }),
  /** Takes it off the list. Its chats and memory stay, and return when the folder is opened again. */
  'project.close': request()(project),
  'project.relink': request()({ ...project, relinkId: id, accept: z.boolean() }),
  /** Takes back every "Not this project". */
  'project.offerRelinks': request()(project),
  /** Paths for `@`, best match first. */
  'project.files': request<string[]>()({ ...project, query: z.string().max(500) }),
  /** The path of the file that it names, or null. */
  'project.findFile': request<string | null>()(projectFile),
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
    /** Those that the user was asked about, and chose. */
    confirmed: z.array(z.string()),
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

  ...memoryRequests,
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
