import { expect, test } from 'vitest';
import { scene } from './testing/scene.ts';

test('/compact with words summarises with that focus, and the words are no message', async () => {
  const { chat, provider } = await scene({ memory: false });
  await chat.say('Rewrite the cart service');
  await chat.say('/compact Keep the VAT rules');
  expect(provider.chat.requests).toHaveLength(1);
  expect(provider.summary.last().text).toMatch(/<\/conversation>.*focus: Keep the VAT rules/s);
  expect(chat.transcript.items().at(-1).kind).toBe('summary');

  await chat.say('go on');
  expect(provider.chat.last().text).not.toContain('VAT');
});
