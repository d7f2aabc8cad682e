import { expect, test } from 'vitest';
import { decodeText, encodeEdit, encodeText, forTerminal } from './text.ts';

test.each([
  ['utf8', 'Zürich\r\n部署'],
  ['utf8-bom', 'Zürich\n'],
  ['utf16le-bom', '部署'],
  ['utf16be-bom', '部署 😀'],
  ['utf16le', 'Zürich proxy\r\n'],
  ['utf16be', 'Zürich proxy\r\n'],
  ['windows-1252', '“café” — Größe 5 €'],
  ['windows-1252', 'Don’t ask Søren or José; c’è tempo, não há pressão'],
  ['windows-1252', 'Use ½x for thumbnails'],
  ['windows-1250', 'Przed wdrożeniem uruchom testy, żeby złapać błędy'],
  ['windows-1250', 'Minden kiadás előtt futtasd a teszteket'],
  ['windows-1250', 'Před vydáním spusť všechny testy a ověř změny'],
  ['windows-1257', 'Prieš išleidžiant versiją reikia paleisti visų modulių testus'],
  ['windows-1257', 'Pirms izlaišanas vienmēr jāpalaiž testi un jālabo kļūdas'],
  ['windows-1252', 'As configurações e os padrões são revistos às sextas'],
  ['windows-1252', 'Enne väljalaset tuleb kõik testid läbi käia'],
  ['windows-1251', 'Используем pnpm'],
  ['windows-1251', '- Релізи виходять у понеділок\r\n'],
  ['koi8-u', 'Перед релизом запускай тесты'],
  ['windows-1253', 'Τρέξε τις δοκιμές πριν από την έκδοση'],
  ['windows-1255', 'מריצים את הבדיקות לפני כל שחרור'],
  ['windows-1252', 'Það þarf að keyra prófin á nýju útgáfunni'],
  ['windows-1254', 'Dağıtımdan önce testleri çalıştır'],
  ['windows-1254', 'İş günlerinde yayın yapılmaz'],
  ['windows-874', 'รัน lint ก่อนปล่อยรุ่นใหม่ทุกครั้ง'],
  ['gbk', '发布前先跑 lint 和测试'],
  ['big5', '發佈前先跑 lint 和測試'],
  ['euc-kr', '배포는 월요일에만'],
  ['shift_jis', '本番デプロイは金曜禁止 (C:\\build)'],
  ['euc-jp', '本番デプロイは金曜禁止'],
] as const)('recognises %s and writes it back', (encoding, text) => {
  expect(decodeText(encodeText(text, encoding))).toEqual({ text, encoding });
});

test('legacy encodings have their real bytes, and give way to UTF-8 for what they lack', () => {
  expect(
    [encodeText('€é', 'windows-1252'), encodeText('中文', 'gbk')].map((bytes) => bytes.toString('hex')),
  ).toEqual(['80e9', 'd6d0cec4']);
  expect([encodeText('é部', 'windows-1252'), encodeText('中😀', 'gbk')].map(String)).toEqual(['é部', '中😀']);
});

test('text in an encoding that is not known is marked, not passed off as Western', () => {
  const arabic = Buffer.from('d4dbe120c7e1c7cecac8c7d1c7ca20dec8e120c7e1e4d4d1', 'hex');
  expect(decodeText(arabic)?.isGarbled).toBe(true);
});

test('UTF-8 with a stray byte is UTF-8, and an edit leaves that byte where it is', () => {
  const withStray = (start: string): Buffer =>
    Buffer.concat([Buffer.from(start), Buffer.from('caf\xe9\n', 'latin1')]);
  const bytes = withStray('Zürich\n');
  const decoded = decodeText(bytes);
  expect(decoded).toEqual({ text: 'Zürich\ncafé\n', encoding: 'utf8' });
  expect(decoded && encodeEdit(bytes, decoded, 'Genève 部署\ncafé\n')).toEqual(withStray('Genève 部署\n'));
});

test('binary data is not text, and a coloured log is', () => {
  expect(decodeText(Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d]))).toBeUndefined();
  expect(decodeText(Buffer.from([0xff, 0xd8, 1, 2, 3, 0xe0]))).toBeUndefined();
  expect(decodeText(Buffer.from('\x1b[31mred\x1b[0m'))?.encoding).toBe('utf8');
});

test('text for a terminal cannot move the cursor or reorder a line', () => {
  expect(forTerminal('a\x1b[2J\x9b\u202eb\x07\tc\r\nd\re')).toBe('a[2Jb\tc\nd\ne');
});
