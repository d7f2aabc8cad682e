// The model that one chat talks to: the user's choice for it, or else the default.
import type { Model } from '../model/types.ts';
import type { Chat } from './chat.ts';

const THIS_MACHINE = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i;

/** Undefined while none is connected, and once the chat's profile has gone. */
export function currentModel({ project: { models }, choices }: Chat): Model | undefined {
  const { model: choice, lastProfileId } = choices;
  const defaultHasGone = !choice && lastProfileId !== undefined && !models.profile(lastProfileId);
  return defaultHasGone ? undefined : models.chat(choice);
}

/** For sending the chat. If its profile has gone, the default takes over only where nothing leaves this machine. */
export function modelForRequest(chat: Chat): Model | 'refused' | undefined {
  const { project, choices, transcript } = chat;
  const fallback = project.models.profile();
  if (!currentModel(chat) && fallback) {
    const gone = "This chat's model is no longer set up";
    if (!THIS_MACHINE.test(fallback.baseUrl)) {
      transcript.addNotice('error', `${gone}, so nothing was sent. Choose a model below, then retry.`, [
        'retry',
      ]);
      return 'refused';
    }
    choices.model = choices.lastProfileId = undefined;
    transcript.addNotice('info', `${gone}, so it goes on with ${fallback.model} on this machine.`);
  }
  choices.lastProfileId = fallback?.id ?? choices.lastProfileId;
  return currentModel(chat);
}
