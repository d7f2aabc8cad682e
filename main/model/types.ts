import type { Content, ImagePart, StatePart } from '../../shared/parts.ts';
import type { Profile } from '../../shared/settings.ts';
import type { TokenUsage, UsagePurpose } from '../../shared/usage.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** As the model sent them, which may not be JSON. */
  arguments: string;
}

export type Message =
  | { role: 'system'; content: string }
  | { role: 'user'; content: Content<ImagePart> }
  | { role: 'assistant'; content: Content<StatePart>; reasoning?: string; calls?: ToolCall[] }
  | { role: 'tool'; callId: string; content: Content<ImagePart> };

export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export interface StepRequest {
  messages: Message[];
  tools: ToolSpec[];
  signal: AbortSignal;
  /** Called with all that has arrived so far. */
  onProgress(reply: { text: string; reasoning: string }): void;
  /** Something that the user should be told, such as that the model cannot use tools. */
  onNotice(text: string): void;
}

export interface StepReply {
  text: string;
  reasoning: string;
  calls: ToolCall[];
  /** To be stored with the reply, and sent as a part of it in later requests. */
  state?: StatePart;
  /** The server cut the reply at its output cap. */
  truncated: boolean;
  usage?: TokenUsage;
}

/** A connected model. Nothing here is particular to one protocol. */
export interface Model {
  readonly name: string;
  readonly window: number;
  /** The same for one model on one server, and holds no key. */
  readonly provider: string;
  /** Asks the server for `window`, unless the user gave it. Never rejects: without an answer, it stays as it is. */
  learnWindow(signal: AbortSignal): Promise<void>;
  step(request: StepRequest): Promise<StepReply>;
  /** One request with no tools and no retries, for extraction and summaries. */
  complete(
    prompt: string,
    options: { signal: AbortSignal; purpose: UsagePurpose; json?: boolean },
  ): Promise<string>;
}

export interface Connection extends Omit<Profile, 'id' | 'name' | 'keyUntilQuit'> {
  key?: string;
}

export interface ModelHost {
  fetch?: typeof fetch;
  /** Called once for each request that was answered or stopped. No usage means that the server reported none. */
  onUsage?(purpose: UsagePurpose, usage: TokenUsage | undefined): void;
}
