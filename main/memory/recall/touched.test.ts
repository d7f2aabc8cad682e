import { expect, test } from 'vitest';
import { memoriesNaming } from './touched.ts';

async function named(touch, ...contents) {
  const memories = contents.map((content, id) => ({ id: `${id}`, scope: 'project', content, updatedAt: '' }));
  return (await memoriesNaming(touch, memories, () => true)).map(({ content }) => content);
}

const invoice = { path: 'src/billing/invoice.ts' };
const refused = { command: 'npm test', error: 'Error: connect ECONNREFUSED 127.0.0.1:5432\n[Exit code 1.]' };

test.each([
  [invoice, 'Amounts in `src/billing/invoice.ts` are cents.'],
  [invoice, 'Ask Legal before changing invoice.ts.'],
  [invoice, 'src/billing is owned by Finance'],
  [invoice, '修改invoice.ts之前先问财务'],
  [{ path: 'migrations\\0001.sql' }, 'Never edit migrations/** by hand'],
  [{ path: 'Dockerfile' }, 'The Dockerfile is generated'],
  [{ command: 'cd api && CI=1 npm run migrate -- --all' }, 'Back up before npm run migrate'],
  [{ command: 'terraform plan' }, 'Terraform state lives in the ops bucket'],
  [{ command: 'bash ./scripts/deploy.sh prod' }, 'scripts/deploy.sh needs the VPN'],
  [refused, 'ECONNREFUSED means that Postgres is down'],
  [
    { error: 'docker: Cannot connect to the Docker daemon at unix://x' },
    'On "cannot connect to the Docker daemon", start Colima',
  ],
])('%j brings “%s”', async (touch, content) => {
  expect(await named(touch, content)).toEqual([content]);
});

test.each([
  [invoice, 'Every invoice needs a billing address'],
  [invoice, 'web/invoice.ts, old-invoice.ts and invoice.tsx are dead code'],
  [invoice, 'src/auth/login.ts is frozen'],
  [{ path: 'bin/deploy' }, 'We deploy on Tuesdays'],
  [{ command: 'npm run build' }, 'npm run build:docs needs Python, and npm run lint does not'],
  [{ command: 'make test' }, 'Make sure that every test has a name'],
  [refused, 'Every error goes to Sentry, with its exit code'],
  [{ error: 'TypeError: x is not a function' }, 'Throw a TypeError when an argument is not a function'],
])('%j does not bring “%s”', async (touch, content) => {
  expect(await named(touch, content)).toEqual([]);
});

test('a program that many memories name brings only those that name the command', async () => {
  const many = ['a', 'b', 'c', 'd'].map((name) => `Service ${name} runs in docker`);
  expect(await named({ command: 'docker build .' }, ...many, 'docker build needs the VPN')).toEqual([
    'docker build needs the VPN',
  ]);
});
