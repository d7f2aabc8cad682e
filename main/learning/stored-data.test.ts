// The fixture was written by the first release. It is never regenerated: every later one must open it whole.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../platform/testing/folders.ts';
import { openLastWrites } from './corrections/last-writes.ts';
import { learningProject } from './testing/project.ts';

const fixture = (name: string) => new URL(`fixtures/format-1/${name}`, import.meta.url);
const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

function stored() {
  const dir = join(tempFolder(), 'learning');
  cpSync(fixture('learning'), dir, { recursive: true });
  return Object.assign(learningProject({}, dir), { now: new Date(2027, 0, 13, 12) });
}

test('a learning directory of format 1 opens whole, and mining changes nothing in it', async () => {
  const project = stored();

  expect(await project.learning.view()).toMatchObject(expected);
  expect(await project.mined()).toMatchObject(expected);
  const write = await openLastWrites(project.dir, '/home/dev/shop').get('src/file1.ts');
  expect(write?.text).toBe("log.info('saved');\n");
});

test('its observations still count as evidence, and its rejection still holds', async () => {
  const project = stored();
  rmSync(join(project.dir, 'ledger.json'));
  expect(await project.candidates()).toEqual(['Run the tests with `npm test`.']);

  rmSync(join(project.dir, 'rejected.md'));
  expect(await project.candidates()).toContainEqual(expect.stringContaining('git push'));
});
