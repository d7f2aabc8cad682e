import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { MemoryChange } from '../../../shared/memory.ts';
import { writeFiles } from '../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';

type Project = ReturnType<typeof openProject>;

/** Runs `work` on a disk that is full from its nth file on. Resolves to whether that file was reached. */
async function onFullDisk(nth: number, work: () => Promise<unknown>): Promise<boolean> {
  const open = fs.openSync;
  let count = 0;
  const spy = vi.spyOn(fs, 'openSync').mockImplementation((path, flags, mode) => {
    if (flags === 'wx' && String(path).endsWith('.tmp') && ++count >= nth)
      throw Object.assign(new Error(), { code: 'ENOSPC' });
    return open(path, flags, mode);
  });
  syncBuiltinESMExports();
  await work().catch((error) => expect(error).toMatchObject({ code: 'storage' }));
  spy.mockRestore();
  syncBuiltinESMExports();
  return count >= nth;
}

async function filledProject(): Promise<Project> {
  const project = openProject();
  writeFiles(join(project.root, 'project'), {
    'ci.md': 'CI runs nightly',
    'vpn-access.md': '- VPN access needs a badge\n- Lee is on call\n',
    'tools.md': '- We lint with Biome\n- We test with Vitest\n',
    'work-log.md': '- `make check` — 1 ok\n',
    'MEMORY.md':
      '## CI runs nightly\n- [CI](ci.md) — mine\n- [Access](vpn-access.md) — mine\n- Ports start at 4100\n',
  });
  await project.remember('I prefer tabs', 'personal');
  const quote = 'CI runs nightly, so merge early';
  await project.edits.remember({ content: 'Merge early', type: 'project', source: 'user', quote }, 'project');
  return project;
}

async function stateOf({ engine, root, contents }: Project) {
  const lines = (name: string) => fs.readFileSync(join(root, 'project', name), 'utf8').split('\n');
  return {
    contents: await contents(),
    details: engine
      .all()
      .map(({ id, scope, pinned, quote }) => `${scope} ${id} ${pinned} ${quote}`)
      .sort(),
    index: lines('MEMORY.md').sort(),
    workLog: lines('work-log.md'),
  };
}

const CHANGES: Record<string, (project: Project) => Promise<MemoryChange[]>> = {
  async 'a forget of memories and points in both scopes'({ engine, edits }) {
    const phrases = ['CI nightly', 'VPN badge', 'Biome', 'tabs', 'ports'];
    const found = await Promise.all(phrases.map((phrase) => engine.findToForget(phrase)));
    return edits.forget(found.map(({ certain, candidates }) => certain ?? candidates[0]));
  },
  async 'a save'({ edits }) {
    const draft = { content: 'The demo tenant is kiwi', type: 'project', source: 'user' } as const;
    return [(await edits.remember(draft, 'project')).change];
  },
  'an edit': ({ engine, edits }) =>
    edits.update(
      engine.all().filter(({ content }) => content === 'Merge early'),
      { content: 'Merge on Mondays' },
    ),
  'a reset': ({ edits }) => edits.forgetEverything('project'),
  'a move': ({ engine, edits }) => edits.move([...engine.all()], 'personal'),
  'pinning several': ({ engine, edits }) =>
    edits.update(
      engine.all().filter(({ note }) => !note),
      { pinned: true },
    ),
};

test.each(Object.keys(CHANGES))('wherever the disk fills up, a second Undo of %s finishes', async (name) => {
  const undisturbed = await filledProject();
  await undisturbed.edits.undo(await CHANGES[name](undisturbed));
  const expected = await stateOf(undisturbed);

  for (let nth = 1, hasFailed = true; hasFailed; nth++) {
    const project = await filledProject();
    const changes = await CHANGES[name](project);
    hasFailed = await onFullDisk(nth, () => project.edits.undo(changes));
    if (hasFailed) await project.edits.undo(changes);
    expect(await stateOf(project), `file ${nth}`).toEqual(expected);
  }
});

test('an edit whose index line cannot be written changes nothing', async () => {
  const project = await filledProject();
  const before = await stateOf(project);
  expect(await onFullDisk(2, () => CHANGES['an edit'](project))).toBe(true);
  expect(await stateOf(project)).toEqual(before);
});
