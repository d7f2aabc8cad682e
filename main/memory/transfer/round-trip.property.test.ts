import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MEMORY_SCOPES, MEMORY_TYPES } from '../../../shared/memory.ts';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { propertyOptions } from '../../platform/testing/property.ts';
import { exportTo } from './index.ts';
import { emptyProject } from './testing/target.ts';

const PIECES = [
  ...[
    '\n',
    '\n\n',
    ' ',
    '  ',
    '\t',
    '\u00a0',
    '- ',
    '1. ',
    '> ',
    '# ',
    '## Commands',
    '---',
    '[ ] ',
    '| a | b |',
  ],
  ...[
    '```',
    '```sh\n',
    '~~~',
    '<!--',
    '-->',
    '<div>',
    '{"a": 1}',
    'Never:',
    '部署',
    'word ',
    'long '.repeat(1_100),
  ],
];
const pieces = fc.array(
  fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ unit: 'grapheme' })),
);
const fact = fc.record({
  pieces,
  type: fc.constantFrom(...MEMORY_TYPES),
  scope: fc.constantFrom(...MEMORY_SCOPES),
});

async function listOf({ collections }: ReturnType<typeof emptyProject>) {
  await Promise.all(MEMORY_SCOPES.map((scope) => collections[scope].refresh()));
  return MEMORY_SCOPES.flatMap((scope) => collections[scope].all())
    .map(({ scope, type, content }) => `${scope} ${type} ${content}`)
    .sort();
}

test.each(['json', 'markdown'] as const)('whatever is listed comes back whole from %s', async (format) => {
  const property = fc.asyncProperty(fc.array(fact, { minLength: 1, maxLength: 6 }), async (facts) => {
    const [here, there] = [emptyProject(), emptyProject()];
    for (const [n, { pieces, type, scope }] of facts.entries()) {
      // The number keeps the texts apart, since equal ones merge.
      const text = pieces.toSpliced(pieces.length / 2, 0, `fact ${n}`).join('');
      writeFiles(here.collections[scope].dir, { [`f${n}.md`]: `---\ntype: ${type}\n---\n${text}` });
    }
    const { file } = await exportTo(join(tempFolder(), 'out'), here, { format, personal: true });

    expect(await there.take(file)).toMatchObject({ skipped: [], conflicts: [] });
    expect(await listOf(there)).toEqual(await listOf(here));
  });
  await fc.assert(property, propertyOptions(25));
});
