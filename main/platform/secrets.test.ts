import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findSecret, isSecretFile, REDACTED, redactSecrets } from './secrets.ts';

const { cases } = JSON.parse(
  readFileSync(new URL('secrets/fixtures/texts.json', import.meta.url), 'utf8'),
) as {
  cases: { text: string; secret?: string; missed?: string }[];
};

test.each(cases.filter(({ secret, missed }) => secret && !missed))(
  'redacts only the value in: $text',
  ({ text, secret = '' }) => {
    const redacted = redactSecrets(text);
    expect(findSecret(text)).toMatch(/^an? /);
    expect(redacted).not.toContain(secret);
    expect(redacted).not.toBe(REDACTED);
    expect(findSecret(redacted)).toBeUndefined();
  },
);

test.each(cases.filter(({ secret }) => !secret))('finds no secret in: $text', ({ text }) => {
  expect(findSecret(text)).toBeUndefined();
  expect(redactSecrets(text)).toBe(text);
});

// Put together here, so that no scanner takes this file for a leak.
const BODY = 'Zq81Lm27Xw63Kp45Rt09Vb18Nc36Hd72Js54';
const PREFIXES = [
  'sk-',
  'sk-proj-',
  'sk-ant-api03-',
  'sk_live_',
  'ghp_',
  'github_pat_',
  'glpat-',
  'xoxb-',
  'AIza',
  'hf_',
  'npm_',
];
const JWT = [{ alg: 'HS256' }, { sub: '12345' }]
  .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
  .concat(BODY)
  .join('.');

test.each([...PREFIXES.map((prefix) => prefix + BODY), `AKIA${BODY.toUpperCase().slice(0, 16)}`, JWT])(
  'knows %s by its shape alone',
  (key) => {
    expect(redactSecrets(`try ${key}, then retry`)).toBe(`try ${REDACTED}, then retry`);
    expect(redactSecrets(`用${key}试试`)).toBe(`用${REDACTED}试试`);
  },
);

test.each([
  'set OPENAI_API_KEY=sk-...',
  'STRIPE_SECRET_KEY=sk_live_...',
  'The GitHub secret is DEPLOY_KEY_2',
])('a prefix or a numbered name stands for a secret: %s', (text) => expect(findSecret(text)).toBeUndefined());

describe('a Markdown table', () => {
  test.each([
    '| Host | User | Password |\n|---|---|---|\n| db1 | app | Tr0ub4dor |\n| db2 | app | Tr0ub4dor |',
    'Host | **Password** (staging) | Notes\r\n:-- | :-: | --:\r\ndb1 | `Tr0ub4dor` | shared\r\n',
    '> |Host|Notes|DB_PASSWORD|\n> |-|-|-|\n> |a \\| b||Tr0ub4dor|',
    '| Setting | Value |\n|---|---|\n| User | app |\n| Password | Tr0ub4dor |',
    '| 环境 | 密码 |\n|---|---|\n| 测试 | Tr0ub4dor |',
  ])('loses the values that it names as passwords: %j', (table) => {
    expect(redactSecrets(table)).toBe(table.replaceAll('Tr0ub4dor', REDACTED));
  });

  test('loses a plain word, also once a row is worded with the names of its columns', () => {
    expect(findSecret('| Password | Note |\n|---|---|\n| sunflower | shared |')).toBe('a password');
    expect(findSecret('Password: sunflower | Note: shared')).toBe('a password');
  });

  test('loses a key of no known shape', () => {
    expect(findSecret(`| Service | API key |\n|---|---|\n| Maps | ${BODY} |`)).toBe('a key');
  });

  test.each([
    '| Host | Password |\n|---|---|\n| db1 | $DB_PASSWORD |\n| db2 | in the vault |\n| db3 | - |',
    '| Field | Type | Required |\n|---|---|---|\n| password | varchar(255) | Yes |\n| token | Textbox | No |',
    '| Token | Value |\n|---|---|\n| blue-500 | #3b82f6 |\n| color-surface-100 | #fff |',
    '| Key | Action |\n|---|---|\n| Ctrl+Shift+F12 | Search |',
    '| Host | Password |\n|---|---|\n| db1 | none |\n\nRun ls | base64',
  ])('holds no secret: %j', (table) => expect(findSecret(table)).toBeUndefined());
});

describe('a private key', () => {
  const marker = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
  const lines = [BODY + BODY, BODY + BODY, 'Ab3=='];

  test.each([
    ['whole', [marker('BEGIN'), ...lines, marker('END')].join('\n')],
    ['with CRLF', [marker('BEGIN'), ...lines, marker('END')].join('\r\n')],
    ['inside a JSON string', [marker('BEGIN'), ...lines, marker('END')].join('\\n')],
    ['without its end', [marker('BEGIN'), ...lines].join('\n')],
    ['encrypted and without its end', [marker('BEGIN'), 'Proc-Type: 4,ENCRYPTED', '', ...lines].join('\n')],
    ['without its start', [...lines, marker('END')].join('\n')],
  ])('goes %s, and the text around it stays', (_how, key) => {
    expect(findSecret(key)).toBe('a private key');
    expect(redactSecrets(`Look:\n${key}\nWhat is wrong?`)).toBe(`Look:\n${REDACTED}\nWhat is wrong?`);
  });
});

test('every secret of a text goes, also one behind a harmless value', () => {
  expect(redactSecrets('token=$A&password=hunter2 and 密码是abc12345')).toBe(
    `token=$A&password=${REDACTED} and 密码是${REDACTED}`,
  );
});

test('the kind is named, and never the value', () => {
  expect(['the password is hunter2', 'my token is abc123def', 'API_KEY=abc123def'].map(findSecret)).toEqual([
    'a password',
    'a token',
    'a key',
  ]);
});

test.each([
  '.env',
  'api/.env.production',
  'C:\\app\\.ENV',
  'certs/site.pem',
  '/home/a/.ssh/id_ed25519',
  '.npmrc',
  'config/secrets.yml',
  '.aws/credentials',
  'prod.tfvars',
])('%s is a file of secrets', (path) => expect(isSecretFile(path)).toBe(true));

test.each([
  '.env.example',
  'src/env.ts',
  'src/secrets.ts',
  '.ssh/id_rsa.pub',
  'docs/credentials.md',
  'keys.json',
])('%s is an ordinary file', (path) => expect(isSecretFile(path)).toBe(false));
