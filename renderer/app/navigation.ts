import { create } from 'zustand';
import { request } from './request.ts';

export type Page = 'chat' | 'memories' | 'learning' | 'usage' | 'settings';
export const SETTINGS_TABS = ['General', 'Models', 'Connections'] as const;
export type SettingsTab = (typeof SETTINGS_TABS)[number];

/** A place in a chat: an item, or the message that holds a quote. */
export interface ChatPlace {
  chatId: string;
  itemId?: string;
  quote?: string;
}

interface Navigation {
  page: Page;
  settingsTab: SettingsTab;
  /** What the Memories page should open on, until it has. */
  memoriesStart?: 'review' | 'import';
  searching: boolean;
  /** Where the transcript should scroll to, until it has. */
  jump?: ChatPlace;
  /** Rises each time that the composer should take the focus. */
  composerCalls: number;
}

export const useNavigation = create<Navigation>(() => ({
  page: 'chat',
  settingsTab: 'General',
  searching: false,
  composerCalls: 0,
}));

export function showPage(page: Page): void {
  useNavigation.setState({ page });
}

export function showMemories(memoriesStart: Navigation['memoriesStart']): void {
  useNavigation.setState({ page: 'memories', memoriesStart });
}

export function showSettings(settingsTab: SettingsTab = 'General'): void {
  useNavigation.setState({ page: 'settings', settingsTab });
}

export function focusComposer(): void {
  useNavigation.setState(({ composerCalls }) => ({ page: 'chat', composerCalls: composerCalls + 1 }));
}

export async function showChat(place: ChatPlace): Promise<void> {
  await request('chat.select', { chatId: place.chatId });
  useNavigation.setState({ jump: place.itemId || place.quote ? place : undefined, searching: false });
  focusComposer();
}

export async function openProject(): Promise<void> {
  await request('project.open', {});
  focusComposer();
}

export async function startChat(projectId: string | undefined): Promise<void> {
  if (!projectId) return openProject();
  await request('chat.create', { projectId });
  focusComposer();
}
