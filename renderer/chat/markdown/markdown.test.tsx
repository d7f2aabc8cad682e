import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from './markdown.tsx';
import { createSplitter } from './parse.ts';

const html = (text: string) =>
  renderToStaticMarkup(<Markdown text={text} />).replace(/^<div class="markdown">|<\/div>$/g, '');

test('entities are decoded once in text, and never in code', () => {
  expect(html('&copy; &#65; &#38;lt; &notit AT&T `&amp;`')).toBe(
    '<p>© A &amp;lt; &amp;notit AT&amp;T <code>&amp;amp;</code></p>',
  );
});

test('HTML is shown as text', () => {
  expect(html('a <b onclick="x">b</b>\n\n<iframe></iframe>')).not.toMatch(/<(b|iframe)\b/);
  expect(html('a List<string> type')).toBe('<p>a List&lt;string&gt; type</p>');
});

test.each([
  'javascript:alert(1)',
  'JAVA&#83;CRIPT:alert(1)',
  'file:///notes',
  'data:text/html,x',
  '/a',
  '#a',
])('%s is no link', (address) => expect(html(`[label](${address})`)).toBe('<p>label</p>'));

test('links keep their query, find definitions in other blocks, and do not nest', () => {
  expect(html('[a](https://example.com/?x=1&amp;y=2)')).toContain('href="https://example.com/?x=1&amp;y=2"');
  expect(html('See [the guide].\n\n[the guide]: https://example.com/')).toContain(
    'href="https://example.com/"',
  );
  expect(html('[![build](https://example.com/b.svg)](https://example.com/ci)').match(/<a /g)).toHaveLength(1);
});

test('a code block that is still streaming is already code', () => {
  expect(html('Run:\r\n\r\n```sh\r\nnpm test\r\n\r\n# then')).toContain('<code>npm test\n\n# then</code>');
});

test.each([
  ['quotes', '> '.repeat(5_000)],
  ['lists', '- a\n'.repeat(2) + '1. '.repeat(3_000)],
  ['emphasis', `${'*'.repeat(3_000)}a${'*'.repeat(3_000)}`],
  ['brackets', '['.repeat(50_000)],
])('endless %s lose no text and spoil no other block', (_, endless) => {
  const shown = html(`**before**\n\n${endless}middle\n\nafter`);
  expect(shown).toContain('<strong>before</strong>');
  expect(shown).toContain('middle');
  expect(shown).toContain('after');
});

test('the end of a huge reply waits for a click', () => {
  const shown = html('A paragraph of words.\n\n'.repeat(50_000));
  expect(shown.length).toBeLessThan(200_000);
  expect(shown).toContain('Show more');
});

test('a reply that streams in is split into the same blocks as one that arrives whole', () => {
  const text =
    '# Plan\n\nSee [the docs][d].\n\n- one\n\n- two\n  more\n\n10. ten\n\n11. eleven\n\n```ts\nconst a = 1;\n\nconst b = 2;\n```\n\nTitle\n===\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n> quoted\n> on\n\n[d]: https://example.com\n\nThe end.\n';
  const split = createSplitter();
  for (let length = 1; length <= text.length; length++) {
    expect(split(text.slice(0, length))).toEqual(createSplitter()(text.slice(0, length)));
  }
  expect(split('Another text')).toEqual(['Another text']);
});
