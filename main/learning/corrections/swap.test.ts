import { expect, test } from 'vitest';
import { findSwap } from './swap.ts';

test.each([
  ['logging("a")', 'log.audit("a")', 'logging', 'log.audit'],
  ['logging.info(a)', 'log.audit.info(a)', 'logging', 'log.audit'],
  ['console.log(a); console.log(b)', 'log.info(a); console.log(b)', 'console.log', 'log.info'],
  ['console.log(a)', 'logger.log(a)', 'console.log', 'logger.log'],
  ['console.log(a); console.warn(b)', 'logger.log(a); logger.warn(b)', 'console', 'logger'],
  ['console.log("a")\n', "  log.info(\r\n'a',\r\n);\r\n", 'console.log', 'log.info'],
  ['print(a)\n', 'from shop import log\nlog.info(a)\n', 'print', 'log.info'],
  ["import get from 'node-fetch'", "import get from 'undici'", 'node-fetch', 'undici'],
  ['println!("{a}")', 'tracing::info!("{a}")', 'println', 'tracing::info'],
  ['read(path).unwrap()', 'read(path).unwrap_or_default()', 'unwrap', 'unwrap_or_default'],
  ['send(userId)', 'send(userID)', 'userId', 'userID'],
  ['var a = 1;', 'const a = 1;', 'var', 'const'],
  ['打印(a)', '记录(a)', '打印', '记录'],
])('%j to %j is a swap', (before, after, from, to) => {
  expect(findSwap(before, after)).toEqual({ from, to });
});

test.each([
  ['nothing', 'save(a)', 'save(a)'],
  ['layout', 'const f = a => list.map(g, "x")', "const f = (a) =>\n  list\n    .map(g, 'x',);"],
  [
    'sorted imports',
    "import aa from 'aa';\nimport bb from 'bb';\n",
    "import bb from 'bb';\nimport aa from 'aa';\n",
  ],
  ['the case of a colour', 'color: #FFF', 'color: #fff'],
  ['the case of a keyword', 'select 1', 'SELECT 1'],
  ["a linter's fix in a formatter run", 'let a = "x"', "const a = 'x';"],
  ['a rewrite', 'console.log(a)', 'if (a) log.info(a, b)'],
  ['two swaps', 'foo(bar)', 'baz(qux)'],
  ['a number', 'retry(3)', 'retry(50)'],
  ['a value', 'debug = true', 'debug = false'],
  ['an operator', 'a < b', 'a > b'],
  ['a secret', 'key = getKey', 'key = [redacted]'],
])('a change of %s is none', (_, before, after) => {
  expect(findSwap(before, after)).toBeUndefined();
});
