import fc from 'fast-check';
import { expect, test } from 'vitest';
import { propertyOptions } from '../../platform/testing/property.ts';
import { anchorDates, passedDate } from './dates.ts';
import { sentencesOf } from './sentences.ts';
import { anyMessage } from './testing/messages.ts';
import { splitTyped } from './typed-text.ts';

test('splitting a message loses none of it', () => {
  const property = fc.property(anyMessage, (message) => {
    expect(
      splitTyped(message)
        .map((part) => part.text)
        .join(''),
    ).toBe(message);
    expect(sentencesOf(message).join('').replace(/\s/g, '')).toBe(message.replace(/\s/g, ''));
  });
  fc.assert(property, propertyOptions(500));
});

test('a date is anchored once, and whatever has passed is a day', () => {
  const day = fc.date({ min: new Date(2020, 0), max: new Date(2040, 0), noInvalidDate: true });
  const property = fc.property(anyMessage, day, day, (text, saved, now) => {
    const anchored = anchorDates(text, saved);
    expect(anchorDates(anchored, now)).toBe(anchored);
    expect(passedDate(text, saved, now) ?? '2020-01-01').toMatch(/^\d{4}-\d\d-\d\d$/);
  });
  fc.assert(property, propertyOptions(500));
});
