// Fits a chat to the server that it goes to next, which need not be the one that it began with.
import {
  type Content,
  contentOf,
  type ImagePart,
  imagesIn,
  type Part,
  stateIn,
  textIn,
} from '../../shared/parts.ts';
import type { Dialect } from './dialect.ts';
import { isJsonObject, portableId } from './tool-calls.ts';
import type { Message } from './types.ts';

const NO_TOOLS_NOTE =
  'No tools are available with this model. Do not pretend to read, edit or run anything: ask the user for what you need to see, and show changes as code.';
const NO_IMAGE_NOTE = '[An image was left out here, because this model cannot take it.]';

const ANY_SERVERS_ID = /^[\w-]{1,40}$/;
const SHORT_ID = /^[a-z\d]{9}$/i;

interface Recipient {
  origin: string;
  dialect: Dialect;
  refuses(part: Part): boolean;
}

/** Text is made well formed, since strict servers refuse JSON that holds half a surrogate pair. */
export function messagesFor(messages: Message[], { origin, dialect, refuses }: Recipient): Message[] {
  const taken = new Set<string>();
  /** The ids under which the latest calls were sent, which their results must repeat. */
  let sentAs = new Map<string, string>();

  function idFor(id: string, own: boolean): string {
    const fits = dialect.shortCallIds ? SHORT_ID.test(id) : own || ANY_SERVERS_ID.test(id);
    const sent = fits && !taken.has(id) ? id : portableId(`${taken.size} ${id}`);
    taken.add(sent);
    sentAs.set(id, sent);
    return sent;
  }

  function withImages(content: Content<ImagePart>): Content<ImagePart> {
    const images = imagesIn(content);
    const text = [textIn(content), images.some(refuses) && NO_IMAGE_NOTE].filter(Boolean).join('\n\n');
    return contentOf(
      text.toWellFormed(),
      images.filter((image) => !refuses(image)),
    );
  }

  const fitted = messages.map((message): Message => {
    if (message.role === 'system') return { ...message, content: message.content.toWellFormed() };
    if (message.role === 'user') return { ...message, content: withImages(message.content) };
    if (message.role === 'tool') {
      const callId = sentAs.get(message.callId) ?? message.callId;
      return { ...message, callId, content: withImages(message.content) };
    }
    const state = stateIn(message.content);
    const own = state?.origin === origin;
    sentAs = new Map();
    return {
      role: 'assistant',
      content: contentOf(textIn(message.content).toWellFormed(), own && !refuses(state) ? [state] : []),
      // A reply that was stored without state may be this model's.
      reasoning: own || !state ? message.reasoning?.toWellFormed() : undefined,
      calls: message.calls?.map(({ id, name, arguments: args }) => ({
        id: idFor(id, own),
        name,
        // A server that parses the history would refuse every later request over one malformed call.
        arguments: isJsonObject(args) ? args : '{}',
      })),
    };
  });
  return dialect.tools ? fitted : withoutCalls(fitted);
}

/** A server that refuses tools refuses their traces too, so earlier calls and results become plain text. */
function withoutCalls(messages: Message[]): Message[] {
  const flat: Message[] = [];
  for (const message of messages) {
    const previous = flat.at(-1);
    const role = message.role === 'tool' ? 'user' : message.role;
    const earlier = previous?.role === role ? flat.splice(-1).map(({ content }) => content) : [];
    const text = [...earlier.map(textIn), asPlainText(message)].join('\n\n');
    const images = [...earlier, message.content].flatMap(imagesIn);
    flat.push(role === 'user' ? { role, content: contentOf(text, images) } : { role, content: text });
  }
  return flat;
}

function asPlainText(message: Message): string {
  const text = textIn(message.content);
  switch (message.role) {
    case 'system':
      return `${text}\n\n${NO_TOOLS_NOTE}`;
    case 'user':
      return text;
    case 'tool':
      return `[Tool result, not the user's words]\n${text}`;
    case 'assistant': {
      const calls = (message.calls ?? []).map((call) => `[Called ${call.name} with ${call.arguments}]`);
      return [text, ...calls].filter(Boolean).join('\n');
    }
  }
}
