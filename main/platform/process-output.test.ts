import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { codePageDecoders } from './process-output.ts';

test.each([
  [850, 'Datei nicht gefunden: Größe'],
  [866, 'Файл не найден'],
  [932, 'ファイルが見つかりません 表'],
  [936, '找不到文件'],
])('code page %i and UTF-8 are both read from one stream, wherever it is cut', async (page, message) => {
  const bytes = Buffer.concat([
    iconv.encode(`${message}\r\n`, `cp${page}`),
    Buffer.from('✓ naïve 测试\n'),
    iconv.encode(message, `cp${page}`),
  ]);
  const newDecoder = await codePageDecoders(page);
  for (let cut = 0; cut <= bytes.length; cut++) {
    const decoder = newDecoder();
    const text = decoder.write(bytes.subarray(0, cut)) + decoder.write(bytes.subarray(cut)) + decoder.end();
    expect(text).toBe(`${message}\r\n✓ naïve 测试\n${message}`);
  }
});

test('a line of progress dots is shown before it ends, and an unknown code page is read as UTF-8', async () => {
  const decoder = (await codePageDecoders(65001))();
  expect(decoder.write(Buffer.from('...'))).toBe('...');
  expect(decoder.write(Buffer.from([0xff, 0x0a]))).toBe('\ufffd\n');
});
