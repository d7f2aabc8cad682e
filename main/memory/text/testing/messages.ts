import fc from 'fast-check';

const PIECES = [
  'remember ',
  'that ',
  'forget ',
  'what I said about ',
  'everything',
  '/remember ',
  '/forget ',
  '/memory',
  'in all my projects, ',
  'please ',
  'always ',
  'never ',
  'From now on, ',
  'we use ',
  'I prefer ',
  'now ',
  'fix the test',
  'pnpm ',
  'tomorrow',
  'next week',
  'March 3',
  '2027-03-02',
  '记住',
  '忘掉',
  '以后',
  '下周',
  '。',
  '. ',
  '? ',
  ', ',
  ':',
  '\n',
  '\r\n',
  '```',
  '~~~',
  '> ',
  '`',
  '"',
  '’',
];

/** Random text alone would never get past a parser's first word. */
export const anyMessage = fc
  .array(
    fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom(...PIECES) },
      fc.string({ unit: 'binary', maxLength: 8 }),
    ),
    { maxLength: 16, size: 'max' },
  )
  .map((pieces) => pieces.join(''));

/** Runs so long that a pattern which backtracks over them would end in the test's timeout. */
export const LONG_RUNS = ['a', ' ', '.', '`', '"', 'ok, ', ', and ', '记住'].map((unit) => ({
  unit,
  run: unit.repeat(300_000 / unit.length),
}));
