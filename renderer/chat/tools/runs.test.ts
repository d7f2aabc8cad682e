import { expect, test } from 'vitest';
import { describeRun, rowsOf } from './runs.ts';

const call = (name, subject, status = 'done') => ({ kind: 'tool', id: subject, name, subject, status });
const read = (path, status) => call('read_file', path, status);
const step = (id, text = '') => ({ kind: 'assistant', id, text, reasoning: 'Hm.', status: 'done' });
const layout = (...items) => rowsOf(items).map(({ item, run = [item] }) => run.map(({ id }) => id).join(' '));

test('reads and searches join across steps, until the model speaks or does something else', () => {
  expect(
    layout(
      ...[read('a'), step('1'), call('search_files', 'b'), read('c'), step('2'), call('edit_file', 'd')],
      ...[read('e'), step('3', 'Found it.'), read('f'), read('g')],
    ),
  ).toEqual(['a 1 b c', '2', 'd', 'e', '3', 'f g']);
});

test.each(['waiting', 'denied', 'stopped'])('a read that is %s is never folded away', (status) => {
  expect(layout(read('a'), read('b'), read('c', status), read('d'))).toEqual(['a b', 'c', 'd']);
});

test('a run counts each file once, and none that could not be read', () => {
  const searches = [call('search_files', 'x'), call('search_files', 'y')];
  expect(describeRun([read('a'), read('a'), read('b'), read('c', 'failed'), ...searches])).toBe(
    'Read 2 files, searched twice',
  );
  expect(describeRun([call('list_files', '.'), searches[0]])).toBe('Listed 1 folder, searched once');
});
