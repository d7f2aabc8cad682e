import { expect, test } from 'vitest';
import { startProgress } from './progress.ts';

function outputOf(isTTY: boolean, times: number[]) {
  const written: unknown[] = [];
  let now = 0;
  const progress = startProgress({ isTTY, write: (text) => written.push(text) > 0 }, () => now);
  for (const [done, time] of times.entries()) {
    now = time;
    progress.update('Importing', done, 4);
  }
  progress.end();
  return written.join('');
}

test('quick work shows no progress', () => {
  expect(outputOf(true, [10, 20, 30])).toBe('');
});

test('a log gets a plain line now and then', () => {
  expect(outputOf(false, [10, 600, 700, 3_000])).toBe('Importing: 25%\nImporting: 75%\n');
});

test('a terminal gets one line, which is cleared at the end', () => {
  expect(outputOf(true, [10, 600])).toBe('\r\u001b[KImporting: 25%\r\u001b[K');
});
