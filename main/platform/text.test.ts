import { expect, test } from 'vitest';
import { decodeText, encodeText, forTerminal } from './text.ts';

test.each([
  ['utf8', 'Zürich\r\n部署'],
  ['utf8-bom', 'Zürich\n'],
  ['utf16le-bom', '部署'],
  ['utf16be-bom', '部署 😀'],
  ['utf16le', 'Zürich proxy\r\n'],
  ['utf16be', 'Zürich proxy\r\n'],
  ['windows-1252', '“café” — Größe 5 €'],
  ['gbk', '发布前先跑 lint 和测试'],
] as const)('recognises %s and writes it back', (encoding, text) => {
  expect(decodeText(encodeText(text, encoding))).toEqual({ text, encoding });
});

test('legacy encodings have their real bytes, and give way to UTF-8 for what they lack', () => {
  expect(
    [encodeText('€é', 'windows-1252'), encodeText('中文', 'gbk')].map((bytes) => bytes.toString('hex')),
  ).toEqual(['80e9', 'd6d0cec4']);
  expect([encodeText('é部', 'windows-1252'), encodeText('中😀', 'gbk')].map(String)).toEqual(['é部', '中😀']);
});

test('binary data is not text, and a coloured log is', () => {
  expect(decodeText(Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d]))).toBeUndefined();
  expect(decodeText(Buffer.from([0xff, 0xd8, 1, 2, 3, 0xe0]))).toBeUndefined();
  expect(decodeText(Buffer.from('\x1b[31mred\x1b[0m'))?.encoding).toBe('utf8');
});

test('text for a terminal cannot move the cursor or reorder a line', () => {
  expect(forTerminal('a\x1b[2J\x9b\u202eb\x07\tc\r\nd\re')).toBe('a[2Jb\tc\nd\ne');
});
