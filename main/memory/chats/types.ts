import type { ChatPassageRef } from '../../../shared/chat.ts';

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

export type { ChatIndex } from './chat-index.ts';
