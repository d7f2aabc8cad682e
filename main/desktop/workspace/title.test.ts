import { expect, test } from 'vitest';
import { titleFrom } from './title.ts';

test.each([
  ['Fix the total.', 'Fix the total'],
  ['Hi! Can you please fix the rounding in @src/cart/total.ts? It is off.', 'Fix the rounding in total.ts'],
  ['hey could you rename useCart to useBasket, thanks', 'Rename useCart to useBasket'],
  ['Please useCart is broken', 'useCart is broken'],
  ['hello world prints twice', 'hello world prints twice'],
  ['Hello!', 'Hello!'],
  [
    'Add discount codes to the cart, with tests, and show them on the receipt',
    'Add discount codes to the cart, with tests',
  ],
  [
    'Work out why the nightly export of customer invoices never finishes',
    'Work out why the nightly export of customer…',
  ],
  ['Summarise @"my docs/the plan.md"', 'Summarise the plan.md'],
  ['Review https://example.com/shop/pull/12?tab=files', 'Review example.com/12'],
  ['```\nTypeError: x is undefined\n```\nWhy does `total()` throw?', 'Why does total() throw'],
  ['## Migrate to Postgres\n\n- keep the ids', 'Migrate to Postgres'],
  ['你好，请把购物车的总价计算改成以分为单位。然后运行测试。', '请把购物车的总价计算改成以分为单位'],
])('%j is titled %j', (message, title) => {
  expect(titleFrom(message)).toBe(title);
});

test('any message gets a short title of whole characters, and none holds a secret', () => {
  for (const message of [
    'x'.repeat(5_000),
    `a${'👩‍👩‍👧'.repeat(40)}`,
    '```\ncode\n```',
    '.',
    `${' '.repeat(3_000)}go`,
  ]) {
    const title = titleFrom(message);
    expect([title.length > 0, title.length < 50, title.isWellFormed()]).toEqual([true, true, true]);
  }
  expect(titleFrom('run DB_PASSWORD=hunter2-not-real make migrate')).not.toContain('hunter2');
});
