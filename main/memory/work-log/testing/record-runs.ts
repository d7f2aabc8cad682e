// A second process: records the same command many times.
import { openWorkLog } from '../work-log.ts';

const [dir = '', times = '0'] = process.argv.slice(2);
const log = openWorkLog(dir);
for (let run = 0; run < Number(times); run++) {
  await log.record({ kind: 'command', command: 'npm test', exitCode: 0, output: '' });
}
