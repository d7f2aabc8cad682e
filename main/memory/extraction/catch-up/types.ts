import type { Complete } from '../types.ts';

/** Something that the user typed in a chat that Tacit had no part in. */
export interface EarlierMessage {
  chatId: string;
  at: string;
  text: string;
  /** The text with its pastes put in, as a hook would have heard it. */
  sent?: string;
  /** The reply that it answers. That can show it to hold a secret, and goes to no model. */
  previous?: string;
}

export interface ReadOptions {
  /** Absent, the on-device rules and repetition read the messages. */
  model?: Complete;
  signal: AbortSignal;
  /** After each batch: how many messages this call has read, and how many of its proposals wait. */
  onProgress(read: number, proposals: number): void;
}

/** Both calls pass over the messages that were read before, and those with nothing to learn. */
export interface EarlierChats {
  /** `tokens` is about what a model would be sent. It writes nothing. */
  measure(
    messages: AsyncIterable<EarlierMessage>,
  ): Promise<{ messages: number; tokens: number; chatIds: string[] }>;
  /** All that it finds becomes a proposal. */
  read(messages: AsyncIterable<EarlierMessage>, options: ReadOptions): Promise<void>;
}
