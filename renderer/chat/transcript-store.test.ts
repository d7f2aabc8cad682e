import { afterEach, expect, test, vi } from 'vitest';
import type { ChatItem } from '../../shared/chat.ts';
import { editDraft, useDrafts } from './composer/drafts.ts';
import { loadTranscript, receiveItem, useTranscript } from './transcript-store.ts';

const item = (id: string, text: string): ChatItem => ({ kind: 'user', id, at: '2027-01-12T09:30:00Z', text });

/** A bridge whose answers come when the test says so. */
function slowBridge(): ((value: unknown) => void)[] {
  const answers: ((value: unknown) => void)[] = [];
  const request = () => new Promise((resolve) => answers.push((value) => resolve({ ok: true, value })));
  vi.stubGlobal('window', { tacit: { request } });
  return answers;
}

afterEach(() => vi.unstubAllGlobals());

test('events and typing that overtake the load are not lost', async () => {
  const answers = slowBridge();
  const loading = loadTranscript('chat');
  receiveItem({ chatId: 'chat', item: item('a', 'newer') });
  receiveItem({ chatId: 'other', item: item('x', 'elsewhere') });
  receiveItem({ chatId: 'chat', item: item('b', 'new') });
  editDraft('chat', ' typed');
  answers[0]?.({ items: [item('a', 'older')], draft: 'saved' });
  await loading;

  expect(useTranscript.getState().items).toEqual([item('a', 'newer'), item('b', 'new')]);
  expect(useDrafts.getState().chat).toBe('saved typed');
});

test('a chat that loads late does not replace the one opened since', async () => {
  const answers = slowBridge();
  const loads = [loadTranscript('slow'), loadTranscript('quick')];
  answers[1]?.({ items: [item('q', 'quick')], draft: '' });
  answers[0]?.({ items: [item('s', 'slow')], draft: '' });
  await Promise.all(loads);

  expect(useTranscript.getState().items).toEqual([item('q', 'quick')]);
});
