import { expect, test } from 'vitest';
import { anchorDates, passedDate } from './dates.ts';

/** A Monday, late in the evening wherever the test runs. */
const FIRST_OF_MARCH = new Date(2027, 2, 1, 23, 30);
const FIRST_OF_APRIL = new Date(2027, 3, 1, 9);

test.each([
  ['The freeze ends tomorrow.', 'The freeze ends tomorrow (2027-03-02).'],
  ['It broke yesterday', 'It broke yesterday (2027-02-28)'],
  ['Demo the day after tomorrow', 'Demo the day after tomorrow (2027-03-03)'],
  ['No merges until Thursday', 'No merges until Thursday (2027-03-04)'],
  ['We launch next Friday', 'We launch next Friday (2027-03-12)'],
  ['The audit is next week', 'The audit is next week (week of 2027-03-08)'],
  ['We move next month', 'We move next month (2027-04)'],
  ['The beta ends in two weeks', 'The beta ends in two weeks (2027-03-15)'],
  ['明天发版', '明天（2027-03-02）发版'],
  ['下周五上线', '下周五（2027-03-12）上线'],
  ['下周冻结', '下周（2027-03-08 当周）冻结'],
])('"%s" is tied to its date, once', (text, anchored) => {
  expect(anchorDates(text, FIRST_OF_MARCH)).toBe(anchored);
  expect(anchorDates(anchored, FIRST_OF_APRIL)).toBe(anchored);
});

test.each([
  'We deploy on Thursday',
  'Tokens expire in 30 days',
  'Call `today` or today() from src/today.ts',
  'The tab is named "Today"',
  'Invoices go out in the last week of the month',
  'The office is open Monday until Friday',
  '以后天气接口要缓存，看一下周报',
])('"%s" names no day', (text) => {
  expect(anchorDates(text, FIRST_OF_MARCH)).toBe(text);
});

test.each([
  ['The freeze ends tomorrow', '2027-03-02'],
  ['The freeze ends tomorrow (2027-03-02)', '2027-03-02'],
  ['The audit is on March 15th', '2027-03-15'],
  ['The audit is on 15 March 2027', '2027-03-15'],
  ['The audit is next week', '2027-03-14'],
  ['The contract runs until 2026-12-31', '2026-12-31'],
  ['3月20日上线', '2027-03-20'],
])('"%s" has passed a month later', (text, day) => {
  expect(passedDate(text, FIRST_OF_MARCH, FIRST_OF_APRIL)).toBe(day);
});

test.each([
  'The audit is on 1 April',
  'The freeze runs from 2027-03-05 to 2027-04-10',
  'We left Heroku on 2026-11-02',
  'We use Vite since 2027-03-01',
  'As of today we use Vite',
  'Today we moved to Vite',
  'Taxes are filed every March 15',
  'The API version is 2027-03-10',
  'See migrations/2027-03-10-orders.sql',
  'The audit is on 2027-02-31',
])('"%s" has not run out', (text) => {
  expect(passedDate(text, FIRST_OF_MARCH, FIRST_OF_APRIL)).toBeUndefined();
});

test('a January date that is saved in December lies in the next year', () => {
  const saved = new Date(2026, 11, 20);
  expect(passedDate('We launch on January 10', saved, new Date(2026, 11, 28))).toBeUndefined();
  expect(passedDate('We launch on January 10', saved, new Date(2027, 0, 11))).toBe('2027-01-10');
});
