import { expect, test } from 'vitest';
import { revealHidden } from './format.ts';

test('characters that could disguise a command are spelled out, and ordinary text is not', () => {
  expect(revealHidden('ls\r\u202erm\u001b[2K')).toBe('ls\\u000d\\u202erm\\u001b[2K');
  expect(revealHidden('echo 部署\n\tdone')).toBe('echo 部署\n\tdone');
});
