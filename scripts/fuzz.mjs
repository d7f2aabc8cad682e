// `npm run fuzz`: the property tests, for longer and from a new seed. FUZZ_SEED repeats a run.
import { randomInt } from 'node:crypto';
import { prepare } from './setup.mjs';
import { run, say } from './shell.mjs';

const { FUZZ_SEED = String(randomInt(2 ** 31)), FUZZ_FACTOR = '30' } = process.env;

prepare();
say(`FUZZ_SEED=${FUZZ_SEED} FUZZ_FACTOR=${FUZZ_FACTOR}`);
const args = ['node_modules/vitest/vitest.mjs', 'run', '--testTimeout=0', '.property.test.'];
process.exit(run(process.execPath, args, { env: { ...process.env, FUZZ_SEED, FUZZ_FACTOR } }));
