// Stands for the command line beside the app: observes, imports and accepts, then leaves in mid-survey.
import { DEFAULT_SETTINGS } from '../../../shared/settings.ts';
import { systemClock } from '../../platform/clock.ts';
import { openLearning } from '../learning.ts';

const [dir = '', folder = '', name = ''] = process.argv.slice(2);
const learning = openLearning({
  dir,
  folder,
  clock: systemClock,
  settings: () => DEFAULT_SETTINGS,
  onChange() {},
});
for (let step = 0; step < 5; step++) {
  const text = `Rule ${step} of ${name}`;
  await learning.observe({
    kind: 'command',
    command: 'npm test',
    exitCode: 0,
    output: '',
    startedAt: Date.now(),
  });
  await learning.addCandidates([text]);
  await learning.mine();
  const { candidates } = await learning.view();
  await learning.accept(candidates.filter((rule) => rule.text === text).map(({ key }) => key));
}
const survey = learning.surveyCode();
await new Promise((resolve) => setTimeout(resolve, 100));
await Promise.all([learning.close(), survey]);
