import { expect, test } from 'vitest';
import { findDuplicates } from './duplicates.ts';
import { contentsOf, memoryOf } from './testing/memories.ts';

test('facts that say the same are paired, the closest pair and the older fact first', async () => {
  const memories = [
    memoryOf('Invoices are rounded half up'),
    memoryOf('Release notes go out on Thursdays'),
    ...Array.from({ length: 500 }, (_, i) => memoryOf(`Service s${i} listens on port ${4000 + i}`)),
    memoryOf('The release notes go out every Thursday'),
    memoryOf('Round invoices half up', { updatedAt: '2026-01-01T00:00:00.000Z' }),
    memoryOf('Invoices are sent by email'),
  ];
  const invoices = ['Round invoices half up', 'Invoices are rounded half up'];

  expect((await findDuplicates(memories, 10)).map(contentsOf)).toEqual([
    invoices,
    ['Release notes go out on Thursdays', 'The release notes go out every Thursday'],
  ]);
  expect((await findDuplicates(memories, 1)).map(contentsOf)).toEqual([invoices]);
});
