import { randomUUID } from 'node:crypto';
import type { NoticeItem } from '../../shared/chat.ts';

export function stamp(): { id: string; at: string } {
  return { id: randomUUID(), at: new Date().toISOString() };
}

export function notice(
  level: NoticeItem['level'],
  text: string,
  actions?: NoticeItem['actions'],
): NoticeItem {
  return { ...stamp(), kind: 'notice', level, text, ...(actions && { actions }) };
}
