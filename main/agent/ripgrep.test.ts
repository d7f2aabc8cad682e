import { expect, test, vi } from 'vitest';
import { tempFolder } from '../platform/testing/folders.ts';
import { listFiles } from './ripgrep.ts';

// Node refuses ripgrep's flags with status 9, which stands in for a binary that cannot load.
vi.mock('@vscode/ripgrep', () => ({ rgPath: process.execPath }));

test('a search whose program cannot run is an error, and not an empty project', async () => {
  await expect(listFiles(tempFolder({ 'a.ts': '' }))).rejects.toThrow(/did not run.*status 9/);
});
