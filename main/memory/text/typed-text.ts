interface MessagePart {
  /** False for fenced and block-quoted text, which may be anyone's. */
  typed: boolean;
  text: string;
}

const FENCE = /^[ \t]*(?:[-*] )?(`{3,}|~{3,})/;
const BLOCK_QUOTE = /^[ \t]*>/;

/** The parts, joined, are the message again. A fence that is never closed runs to the end. */
export function splitTyped(message: string): MessagePart[] {
  if (message && !/```|~~~|^[ \t]*>/m.test(message)) return [{ typed: true, text: message }];
  const parts: MessagePart[] = [];
  const push = (typed: boolean, text: string): void => {
    const last = parts.at(-1);
    if (last?.typed === typed) last.text += text;
    else if (text) parts.push({ typed, text });
  };

  let fence: string | undefined;
  for (const line of message.split(/(?<=\n)/)) {
    if (fence) {
      push(false, line);
      if (closes(line, fence)) fence = undefined;
    } else if (BLOCK_QUOTE.test(line)) {
      push(false, line);
    } else if (/```|~~~/.test(line)) {
      fence = splitLine(line, push);
    } else {
      push(true, line);
    }
  }
  return parts;
}

/** People also open a fence in the middle of a line. Returns the fence that the line leaves open. */
function splitLine(line: string, push: (typed: boolean, text: string) => void): string | undefined {
  let position = 0;
  let open: string | undefined;
  for (const mark of line.matchAll(FENCE.exec(line)?.[1]?.startsWith('~') ? /~{3,}/g : /`{3,}/g)) {
    const edge = open ? mark.index + mark[0].length : mark.index;
    push(!open, line.slice(position, edge));
    position = edge;
    open = open ? undefined : mark[0];
  }
  push(!open, line.slice(position));
  return open;
}

/** Only a fence alone on its line closes one, so that pasted text cannot end its own block in passing. */
function closes(line: string, fence: string): boolean {
  const mark = line.trim();
  return mark.startsWith(fence) && /^(?:`+|~+)$/.test(mark);
}

/** What the user wrote themselves. A blank line stands where text was pasted, so no sentence spans it. */
export const typedText = (message: string): string => textOf(message, true);

export const pastedText = (message: string): string => textOf(message, false);

function textOf(message: string, typed: boolean): string {
  return splitTyped(message)
    .flatMap((part) => (part.typed === typed && part.text.trim()) || [])
    .join('\n\n');
}
