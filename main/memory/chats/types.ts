import type { ChatPassageRef } from '../../../shared/chat.ts';
import type { Forgets } from '../forget/keep-out/records.ts';

/** A message, a reply, or a tool call with the reason that it was denied for. */
export interface Passage extends ChatPassageRef {
  speaker: 'User' | 'Assistant' | 'Tool call';
  text: string;
  /** The id of the user's message that it is, or follows. */
  turnId: string;
  /** Memory was on, and still is in its chat. No other passage may reach a model. */
  withMemory: boolean;
}

export interface ChatText {
  title: string;
  passages: Passage[];
}

/** One project's stored chats. */
export interface ChatSource {
  ids(): string[];
  /** Differs whenever the chat does. Much cheaper than reading it. */
  version(id: string): string;
  /** Undefined if it is gone or cannot be read. */
  read(id: string): ChatText | undefined;
}

export interface ChatHit extends ChatPassageRef {
  title: string;
  excerpt: string;
  score: number;
}

export interface ChatIndex {
  /** For the user, who can open every chat anyway: the best places in the chats that hold all the words. */
  find(query: string): Promise<ChatHit[]>;
  /** For a model: the best places in the chats but `chatId` that hold any of the words, and that it may read. */
  findForModel(
    query: string,
    options: { chatId: string; limit: number; forgets: Forgets },
  ): Promise<ChatPassageRef[]>;
  /** The block for these places, as far as a model may read them now. Empty if nothing is left. */
  render(places: readonly ChatPassageRef[], query: string, forgets: Forgets): string;
}
