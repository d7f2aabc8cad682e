import * as z from 'zod';
import type { ChatItem } from '../../../shared/chat.ts';

const item = <Kind extends ChatItem['kind']>(kind: Kind, shape: z.ZodRawShape) =>
  z.looseObject({ kind: z.literal(kind), id: z.string(), at: z.string(), ...shape });

const text = z.string();

/** Checks what every reader relies on, and keeps the rest as it is. */
const shape = z.union([
  item('user', { text }),
  item('assistant', { text, reasoning: text, status: text }),
  item('tool', { callId: text, name: text, arguments: text, subject: text, status: text, output: text }),
  item('receipt', { turnId: text, receipt: z.looseObject({ type: text }) }),
  item('notice', { text, level: text }),
  item('changes', {
    before: text,
    after: text,
    files: z.array(z.looseObject({ path: text })),
    uncovered: z.array(text),
  }),
  item('set-aside', { items: z.array(z.looseObject({ kind: text, id: text })) }),
  item('summary', { text, throughId: text }),
]);

/** One line of a chat's file. A later line with the same item id replaces an earlier one. */
export const itemLine = z.object({
  item: z.custom<ChatItem>((value) => shape.safeParse(value).success),
  beforeId: z.string().optional(),
});

/** What a streaming reply has gained since its last line, so that its file grows in step with it. */
export const growthLine = z.object({
  grown: z.string(),
  text,
  reasoning: text,
  /** The reply's other fields, once it has ended. */
  ended: z.looseObject({ status: text }).optional(),
});
