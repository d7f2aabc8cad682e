// A process that saves `count` facts and prints each once it is acknowledged, or the error that stopped it.
import { writeSync } from 'node:fs';
import { messageOf } from '../../../../shared/errors.ts';
import { systemClock as clock } from '../../../platform/clock.ts';
import { openFileCollection } from '../file-collection.ts';

const [dir = '', label = '', count = '1', mode = ''] = process.argv.slice(2);
// Root may write anywhere, so permissions can be tried only as someone else.
if (mode === 'unprivileged' && process.getuid?.() === 0) process.setuid?.(65_534);
const collection = openFileCollection({ dir, scope: 'project', clock, watch: mode === 'watch' });
try {
  for (let n = 0; n < Number(count); n++) {
    const content = `${label} fact ${n} ends here.`;
    await collection.write((writer) => writer.add({ content, type: 'project', source: 'user' }));
    writeSync(1, `${content}\n`);
  }
  await collection.refresh();
  if (mode === 'report')
    writeSync(1, `${JSON.stringify([collection.all().length, collection.problems()])}\n`);
} catch (error) {
  writeSync(2, messageOf(error));
  process.exitCode = 1;
}
