// Extracts two facts from one turn in `root`, and kills itself at the given point.
import { join } from 'node:path';
import { systemClock as clock } from '../../../platform/clock.ts';
import { createRecall } from '../../recall/recall.ts';
import { openFileCollection } from '../../store/file-collection.ts';
import { createExtraction } from '../extraction.ts';

const [root = '', point] = process.argv.slice(2);
const facts = ['We deploy on Tuesdays.', 'The site supports Node 20.'];
const dieAt = (here: string) => here === point && process.kill(process.pid, 'SIGKILL');

const collection = openFileCollection({
  dir: join(root, 'project', 'memory'),
  scope: 'project',
  clock,
  watch: false,
});
const personal = openFileCollection({ dir: join(root, 'personal'), scope: 'personal', clock, watch: false });

const { state } = collection;
const removeFile = state.remove.bind(state);
state.remove = (name) => {
  dieAt('before the job is removed');
  return removeFile(name);
};
const write = collection.write.bind(collection);
collection.write = (work) =>
  write((writer) =>
    work({
      ...writer,
      add: (draft) => {
        if (draft.content === facts[1]) dieAt('between two writes');
        return writer.add(draft);
      },
    }),
  );

const extraction = createExtraction({
  collection,
  personal,
  recall: createRecall({ collections: [collection, personal], clock }),
  clock,
  onProposalsChange() {},
  host: {
    model: () => async () => {
      dieAt('during the request');
      return JSON.stringify(
        facts.map((content) => ({ action: 'add', type: 'project', content, quote: content })),
      );
    },
    instructions: async () => '',
    askFirst: () => false,
    timeoutMs: () => 60_000,
    report() {},
  },
});
await extraction.enqueue({
  user: facts.join(' '),
  assistant: '',
  startedAt: clock().toISOString(),
  provider: 'local',
  turnId: 'cut-off',
});
await extraction.idle();
