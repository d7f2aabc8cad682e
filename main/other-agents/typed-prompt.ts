// Claude Code and Codex pass on their own notices in the same field as a person's words.

/** Put around what the user typed, as `<ide_opened_file>…</ide_opened_file>` and `[Image #1]` are. */
const ADDED_CONTEXT =
  /<(ide_\w+|system-reminder|environment_context|user_instructions|in-app-browser-context)[\s>].*?(?:<\/\1>|$)|\[Image #\d+\]/gs;
/** Claude Code repeats the id in the closing tag, so that a paste cannot end its own block. */
const PASTE = /\n?<pasted_content( id="[^"]*")>\n?(.*?)(?:\n?<\/pasted_content\1>\s*|$)/gs;
/** Codex's app and editor extension put the open files first, and the user's words under this heading. */
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
const NOTICES = [
  // <task-notification>, <command-name>, <bash-stdout>, <teammate-message from="…">, <hook_prompt …>
  /^<[a-z]+[-_][\w-]+[\s>]/,
  // Stop hook feedback: the tests fail
  /^\w+(?::\w+)? hook (?:feedback|blocking error)/,
  /^\[Request interrupted by user/,
  /^(?:# AGENTS\.md instructions|Generate a file named AGENTS\.md that serves)/,
  /^(?:This session is being continued from a previous conversation|Another Claude session sent a message)/,
  // Approving a plan sends the model's own text back as a prompt.
  /^(?:Implement the following plan:|PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below)/,
];

const isNotice = (text: string): boolean => NOTICES.some((notice) => notice.test(text));

/** The part of a prompt that a person sent. Empty if none did. A paste becomes a block quote, which is no source of facts. */
export function typedPrompt(prompt: string): string {
  const text = prompt
    .replace(PASTE, (_, _id, pasted: string) => `\n${pasted.replace(/^/gm, '> ')}\n`)
    .replace(ADDED_CONTEXT, '')
    .trim();
  const request = (text.split(REQUEST_HEADING).at(-1) ?? '').trim();
  return isNotice(text) || isNotice(request) ? '' : request;
}
