import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecret, redactSecrets } from './secrets.ts';
import { propertyOptions } from './testing/property.ts';

const PIECES = [
  'password',
  'token',
  'key',
  'API_KEY',
  '密码',
  '是',
  ' is ',
  ' for ',
  '=',
  ': ',
  ' ',
  '\n',
  '"',
  "'",
  '`',
  '@',
  '://',
  '--',
  '$',
  'Bearer ',
  'mysql -p',
  'curl -u a:',
  'hunter2',
  'Zq81Lm27Xw63Kp45Rt09',
  '[redacted]',
  '-----BEGIN PRIVATE KEY-----',
  '-----END PRIVATE KEY-----',
];
const text = fc
  .array(
    fc.oneof(
      { weight: 5, arbitrary: fc.constantFrom(...PIECES) },
      fc.string({ unit: 'binary', maxLength: 6 }),
    ),
    { maxLength: 30, size: 'max' },
  )
  .map((pieces) => pieces.join(''));

test('redacted text holds no secret, and text without one is left alone', () => {
  const property = fc.property(text, (input) => {
    const redacted = redactSecrets(input);
    expect(findSecret(redacted)).toBeUndefined();
    expect(redacted === input).toBe(findSecret(input) === undefined);
  });
  fc.assert(property, propertyOptions(1_000));
});

test('a generated password goes wherever it is stated', () => {
  const password = fc.stringMatching(/^[A-Z][a-z]{3}[0-9]{2}[A-Za-z0-9]{4,20}$/);
  const frame = fc.constantFrom(
    'the password is %.',
    'DB_PASSWORD=% make',
    '{"password": "%"}',
    'redis://a:%@host',
    '密码是%。',
    'cli --password %',
  );
  const property = fc.property(password, frame, (value, around) => {
    expect(redactSecrets(around.replace('%', value))).not.toContain(value);
  });
  fc.assert(property, propertyOptions(300));
});

// A scan that is quadratic would need minutes for these, and so end in the test's timeout.
test.each(['a', ' ', '"', 'password=', 'sk-', 'eyJ', '://a:', 'mysql ', 'AAAAAAAAAAAAAAAA\n', '密码'])(
  'a secret is found after a long run of %j',
  (unit) => {
    const long = `${unit.repeat(300_000 / unit.length)}\n\nthe password is hunter2`;
    expect(redactSecrets(long)).not.toContain('hunter2');
  },
);
