// Codex keeps a file for each thread. Only its events are read: its response items also carry AGENTS.md and the environment.
import { basename } from 'node:path';
import * as z from 'zod';
import { typedPrompt } from '../typed-prompt.ts';
import { copyDetector, digestOf } from './copies.ts';
import { contentSchema, type Prompt, type Transcripts, textsOf, timeSchema } from './transcripts.ts';

const recordSchema = z.object({
  type: z.enum(['session_meta', 'turn_context', 'event_msg']),
  timestamp: timeSchema,
  payload: z.object({
    type: z.string().optional(),
    id: z.string().optional(),
    cwd: z.string().optional(),
    forked_from_id: z.string().nullish(),
    parent_thread_id: z.string().nullish(),
    source: z.unknown().optional(),
    message: z.string().optional(),
    item: z.object({ type: z.string(), content: contentSchema.optional() }).optional(),
  }),
});
type Payload = z.infer<typeof recordSchema>['payload'];

const WANTED = ['"session_meta"', '"turn_context"', '_message"', 'Message"'];
/** A short line is parsed anyway, so that damage is noticed. */
const isBulk = (line: Buffer): boolean => line.length > 10_000 && !WANTED.some((mark) => line.includes(mark));

/** A source is a word, or an object with that word as its key. Codex prompts its internal threads itself. */
function isSubagent({ parent_thread_id: parent, source }: Payload): boolean {
  return !!parent || /^\{?"(?:subagent|internal)"/.test(JSON.stringify(source ?? null));
}

/** A message has an older shape and a newer one. */
function textsIn({ type, message = '', item }: Payload, older: string, newer: string): string[] {
  if (type === older) return [message];
  return type === 'item_completed' && item?.type === newer ? textsOf(item.content) : [];
}

export async function* codexPrompts(transcripts: Transcripts): AsyncGenerator<Prompt> {
  const isCopy = copyDetector();
  /** The digests of each thread's prompts, in order. */
  const threads = new Map<string, string[]>();
  const files = await transcripts.files(['sessions', 'archived_sessions'], 3);
  // A name starts with the thread's time, which outlasts archiving and compressing.
  for (const file of files.sort((a, b) => basename(a).localeCompare(basename(b)))) {
    const own: string[] = [];
    let [session, cwd, previous] = ['', '', ''];
    /** What a fork may still repeat of its parent. */
    let inherited: string[] = [];
    let last: { digest: string; shape?: string } | undefined;
    for await (const { type, timestamp: time, payload } of transcripts.records(file, recordSchema, isBulk)) {
      if (type === 'session_meta' && !session) {
        if (isSubagent(payload)) break;
        session = payload.id ?? file;
        inherited = threads.get(payload.forked_from_id ?? session) ?? [];
        threads.set(session, own);
        cwd = payload.cwd ?? '';
      }
      if (type === 'turn_context') cwd = payload.cwd ?? cwd;
      if (type !== 'event_msg' || !session) continue;
      previous = textsIn(payload, 'agent_message', 'AgentMessage').at(-1) ?? previous;
      const text = textsIn(payload, 'user_message', 'UserMessage')
        .map(typedPrompt)
        .filter(Boolean)
        .join('\n');
      if (!text) continue;

      const digest = digestOf(text);
      const isOtherShape = last?.digest === digest && last.shape !== payload.type;
      last = isOtherShape ? undefined : { digest, shape: payload.type };
      if (isOtherShape) continue;
      if (inherited[own.push(digest) - 1] !== digest) inherited = [];
      const prompt = { session, cwd, time, text, previous };
      previous = '';
      if (!isCopy(prompt) && inherited.length === 0) yield prompt;
    }
  }
}
