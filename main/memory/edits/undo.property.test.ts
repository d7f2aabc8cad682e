import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeFiles } from '../../platform/testing/folders.ts';
import { propertyOptions } from '../../platform/testing/property.ts';
import { openProject } from '../testing/project.ts';

// Few texts, so that most stores hold duplicates, and texts that contain one another.
const text = fc.constantFrom(
  'We deploy from staging',
  'we deploy from staging.',
  'We deploy from staging on Mondays',
  'Prices are in cents',
  'Tabs',
  '发布前先跑单元测试',
);
const entry = fc.record({
  text,
  scope: fc.constantFrom('project', 'personal'),
  kind: fc.constantFrom('file', 'note', 'saved', 'edited', 'removed'),
  batch: fc.integer({ min: 0, max: 2 }),
});

async function storeOf(entries) {
  const project = openProject();
  for (const scope of ['project', 'personal']) {
    const own = (wanted) => entries.filter((one) => one.scope === scope && one.kind === wanted);
    writeFiles(join(project.root, scope), {
      'MEMORY.md': `# Notes\n\n${own('note')
        .map((one) => `- ${one.text}\n`)
        .join('')}\n# Facts\n`,
      ...Object.fromEntries(own('file').map((one, at) => [`by-hand-${at}.md`, `${one.text}\n`])),
    });
  }
  for (const [at, { text, scope, kind }] of entries.entries()) {
    if (kind === 'file' || kind === 'note') continue;
    const draft = {
      content: kind === 'saved' ? text : `Draft ${at}`,
      type: 'project',
      source: 'user',
    } as const;
    const { memory } = await project.edits.remember(
      { ...draft, quote: `${text}, and prices are in cents` },
      scope,
    );
    if (kind === 'edited') await project.edits.update([memory], { content: `${text} (${at})` });
    if (kind === 'removed') await project.edits.remove(memory);
  }
  await project.engine.refresh();
  return project;
}

async function stateOf({ engine }) {
  await engine.refresh();
  const memories = engine
    .all()
    .map(({ scope, id, content, quote }) => JSON.stringify([scope, id, content, quote]));
  return { memories: memories.sort(), history: (await engine.review.history()).map(({ key }) => key).sort() };
}

test('whatever is forgotten, in however many steps, Undo brings the same store back', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(entry, { minLength: 1, maxLength: 9 }),
      fc.boolean(),
      async (entries, resets) => {
        const project = await storeOf(entries);
        const { engine, edits } = project;
        const before = await stateOf(project);

        const steps = [];
        for (const batch of [0, 1]) {
          steps.push(await edits.forget(engine.all().filter((_, at) => entries[at]?.batch === batch)));
        }
        if (resets) steps.push(await edits.forgetEverything('project'));
        for (const changes of steps.toReversed())
          await Promise.all([edits.undo(changes), edits.undo(changes)]);

        expect(await stateOf(project)).toEqual(before);
        await engine.close(0);
      },
    ),
    propertyOptions(60),
  );
});
