import * as z from 'zod';
import { APPROVAL_MODES } from './approval-modes.ts';
import { EFFORTS, PROTOCOLS } from './presets.ts';

export const approvalMode = z.enum(APPROVAL_MODES);
export type ApprovalMode = z.infer<typeof approvalMode>;

export const profileSchema = z.object({
  id: z.string().min(1).max(100),
  name: z.string().trim().min(1, 'Give the profile a name.').max(100),
  /** The id of a preset, which says how the server differs from the others. */
  preset: z.string().max(100),
  baseUrl: z.url({ protocol: /^https?$/, error: 'The base URL must start with http:// or https://.' }),
  model: z.string().trim().min(1, 'Name a model.').max(200),
  /** The context window, in tokens. */
  window: z.int().min(2_000, 'The window must be at least 2,000 tokens.').max(10_000_000),
  /** `window` is not the user's own figure, so what the server tells takes its place. */
  autoWindow: z.boolean().optional(),
  /** Its key was kept only until quitting, so it is missing after a restart. */
  keyUntilQuit: z.boolean().optional(),
  /** Absent for the preset's. */
  protocol: z.enum(PROTOCOLS).optional(),
  /** Absent for the server's own. */
  effort: z.enum(EFFORTS).optional(),
});
export type Profile = z.infer<typeof profileSchema>;

/** A chat's own model. What is absent is the profile's, and a null effort is the server's. */
export const modelChoice = z.object({
  profileId: z.string().min(1),
  model: profileSchema.shape.model.optional(),
  effort: z.enum(EFFORTS).nullish(),
});
export type ModelChoice = z.infer<typeof modelChoice>;

export const settingsSchema = z.object({
  memory: z.boolean(),
  saveMode: z.enum(['automatically', 'ask-first', 'when-told']),
  extractor: z.enum(['chat-model', 'other-model', 'rules']),
  extractorProfileId: z.string().nullable(),
  extractionTimeoutSeconds: z.int().min(5).max(3_600),
  semantic: z.boolean(),
  /** An embedding model on disk, in place of the download. */
  semanticFolder: z.string().nullable(),
  learning: z.boolean(),
  dailyPromotion: z.boolean(),
  promotionDays: z.int().min(1).max(365),
  retirementDays: z.int().min(1).max(3_650),
  instructions: z.string().max(20_000),
  /** The mode that new chats start in. */
  approvalMode,
  theme: z.enum(['system', 'light', 'dark']),
  profiles: z.array(profileSchema),
  activeProfileId: z.string().nullable(),
  /** What new chats start with. Null for the active profile. */
  lastModelChoice: modelChoice.nullable(),
});
export type Settings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Settings = {
  memory: false,
  saveMode: 'automatically',
  extractor: 'chat-model',
  extractorProfileId: null,
  extractionTimeoutSeconds: 180,
  semantic: false,
  semanticFolder: null,
  learning: false,
  dailyPromotion: true,
  promotionDays: 3,
  retirementDays: 30,
  instructions: '',
  approvalMode: 'ask',
  theme: 'system',
  profiles: [],
  activeProfileId: null,
  lastModelChoice: null,
};

/** The window that is assumed when nothing names one. */
export const DEFAULT_WINDOW = 32_000;

/** Where a profile's key is kept: the system's keychain, an owner-only file, or nowhere after quitting. */
export const keyStorage = z.enum(['keychain', 'file', 'session']);
export type KeyStorage = z.infer<typeof keyStorage>;
