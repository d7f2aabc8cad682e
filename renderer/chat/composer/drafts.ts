import { create } from 'zustand';
import { request } from '../../app/request.ts';

/** What is typed in each chat's composer, by chat id. */
export const useDrafts = create<Record<string, string>>(() => ({}));

/** The ids of the images in each chat's composer. */
export const useDraftImages = create<Record<string, string[]>>(() => ({}));

/** The chats whose draft has been read from disk. Saving any other's would overwrite it unseen. */
export const useRestored = create<Record<string, true>>(() => ({}));

export function editDraft(chatId: string, text: string): void {
  useDrafts.setState({ [chatId]: text });
}

const imagesOf = (chatId: string): string[] => useDraftImages.getState()[chatId] ?? [];

export function addDraftImages(chatId: string, ids: string[]): void {
  useDraftImages.setState({ [chatId]: [...new Set([...imagesOf(chatId), ...ids])] });
  saveDraft(chatId);
}

export function removeDraftImage(chatId: string, id: string): void {
  useDraftImages.setState({ [chatId]: imagesOf(chatId).filter((other) => other !== id) });
  saveDraft(chatId);
}

/** What was typed while the chat loaded is kept, after the draft from disk. */
export function restoreDraft(chatId: string, saved: string, images: string[] = []): void {
  if (useRestored.getState()[chatId]) return;
  useRestored.setState({ [chatId]: true });
  editDraft(chatId, saved + (useDrafts.getState()[chatId] ?? ''));
  useDraftImages.setState({ [chatId]: [...new Set([...images, ...imagesOf(chatId)])] });
}

/** A failure is not shown: the text is still on screen, and the next keystroke tries again. */
export function saveDraft(chatId: string): void {
  if (!useRestored.getState()[chatId]) return;
  request('chat.draft', { chatId, text: useDrafts.getState()[chatId] ?? '', images: imagesOf(chatId) }).catch(
    () => undefined,
  );
}

/** Empties the composer at once. On a failure the text comes back, before whatever was typed since. */
export async function sendDraft(chatId: string): Promise<void> {
  const text = useDrafts.getState()[chatId] ?? '';
  const images = imagesOf(chatId);
  editDraft(chatId, '');
  useDraftImages.setState({ [chatId]: [] });
  try {
    await request('chat.send', { chatId, text, images });
  } catch (error) {
    const typedSince = useDrafts.getState()[chatId];
    editDraft(chatId, typedSince ? `${text}\n${typedSince}` : text);
    addDraftImages(chatId, images);
    throw error;
  } finally {
    saveDraft(chatId);
  }
}

/** Moves a message that waits for the next step, or all of them, back into the composer. */
export async function takeBack(chatId: string, messageId?: string): Promise<void> {
  const messages = await request('chat.takeBack', { chatId, messageId });
  const texts = messages.map(({ text }) => text);
  editDraft(chatId, [...texts, useDrafts.getState()[chatId]].filter(Boolean).join('\n\n'));
  addDraftImages(
    chatId,
    messages.flatMap(({ images = [] }) => images),
  );
}
