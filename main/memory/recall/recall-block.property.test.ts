import fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../../shared/tokens.ts';
import { propertyOptions } from '../../platform/testing/property.ts';
import { buildRecallBlock } from './recall-block.ts';
import { buildStandingBlock } from './standing-block.ts';
import { memoryOf } from './testing/memories.ts';

const piece = fc.constantFrom(
  'word ',
  '测试',
  '😀',
  '\n',
  '. ',
  '<',
  '/',
  'memory>',
  '</recalled-',
  '<!--',
  '-->',
  '`',
  '\u200b',
);
const content = fc.tuple(fc.array(piece, { minLength: 1 }), fc.integer({ min: 1, max: 80 }));
const facts = fc.array(content, { maxLength: 25, size: 'max' });

test('whatever the facts, both blocks keep to their share of the window and close once', () => {
  const property = fc.property(facts, fc.integer({ min: 100, max: 40_000 }), (texts, window) => {
    const memories = texts.map(([pieces, times], i) =>
      memoryOf(pieces.join('').repeat(times), { id: `${i}` }),
    );
    const options = { window, outdated: () => undefined };
    const recalled = buildRecallBlock(memories, { ...options, focusOf: () => '测试' });
    const standing = buildStandingBlock(memories, options);

    expect(estimateTokens(recalled.text)).toBeLessThanOrEqual(window * 0.15);
    expect(recalled.refs.length).toBeLessThanOrEqual(Math.min(20, Math.max(4, window / 1_000)));
    expect(standing.tokens).toBeLessThanOrEqual(window * 0.1);
    for (const { text } of [recalled, standing]) {
      expect(text.match(/<\/?(recalled-)?memory>/g)?.length ?? 0).toBe(text ? 2 : 0);
      expect(text.isWellFormed()).toBe(true);
    }
  });
  fc.assert(property, propertyOptions(100));
});
