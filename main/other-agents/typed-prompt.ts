// Claude Code and Codex pass on their own notices in the same field as a person's words.

/** Put before what the user typed, as `<ide_opened_file>…</ide_opened_file>` is. */
const ADDED_CONTEXT = /<(ide_\w+|system-reminder|environment_context|user_instructions)>.*?(?:<\/\1>|$)/gs;
/** Codex's editor extension puts the open files first, and the user's words under this heading. */
const REQUEST_HEADING = '## My request for Codex:';
const NOTICES = [
  // <task-notification>, <command-name>, <bash-stdout>, <teammate-message from="…">, <hook_prompt …>
  /^<[a-z]+[-_][\w-]+[\s>]/,
  // Stop hook feedback: the tests fail
  /^\w+(?::\w+)? hook (?:feedback|blocking error)/,
  /^\[Request interrupted by user/,
  /^# AGENTS\.md instructions/,
  /^This session is being continued from a previous conversation/,
];

/** The part of a prompt that a person wrote. Empty if none did. */
export function typedPrompt(prompt: string): string {
  const text = prompt.replace(ADDED_CONTEXT, '').trim();
  if (NOTICES.some((notice) => notice.test(text))) return '';
  return (text.split(REQUEST_HEADING).at(-1) ?? '').trim();
}
