// Transcripts as Claude Code and Codex write them.
export const jsonl = (...records: unknown[]) =>
  `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;
export const day = (number: number) => new Date(Date.UTC(2025, 0, number, 12)).toISOString();

let serial = 0;

export function claudeRecord(cwd: string, content: unknown, fields: object = {}) {
  const message = { role: 'user', content };
  return {
    type: 'user',
    uuid: `u${serial++}`,
    sessionId: 'one',
    timestamp: day(1),
    cwd,
    isSidechain: false,
    message,
    ...fields,
  };
}

export const codexMeta = (cwd: string, fields: object = {}) => ({
  timestamp: day(1),
  type: 'session_meta',
  payload: { id: 'thread', cwd, source: 'cli', ...fields },
});
export const codexEvent = (payload: object, timestamp = day(1)) => ({
  timestamp,
  type: 'event_msg',
  payload,
});
export const codexMessage = (message: string, timestamp?: string) =>
  codexEvent({ type: 'user_message', message }, timestamp);
export const codexItem = (text: string, timestamp?: string) =>
  codexEvent(
    { type: 'item_completed', item: { type: 'UserMessage', content: [{ type: 'text', text }] } },
    timestamp,
  );
