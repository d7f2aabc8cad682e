import { expect, test } from 'vitest';
import { contentWords } from './words.ts';

test.each([
  ['deploy', 'deploys deployed deploying deployment Deploy'],
  ['write', 'wrote written writing'],
  ['cafe', 'café CAFÉ ｃａｆｅ'],
  ['user', "users user's user’s user´s"],
])('the forms of "%s" are one word', (word, forms) => {
  expect(new Set(contentWords(forms))).toEqual(new Set(contentWords(word)));
});

test.each([
  ['We don’t do that, and it is not for them', []],
  ['getUserId', ['getuserid', 'get', 'user', 'id']],
  ['HTTPClient', ['httpclient', 'http', 'client']],
  ['MAX_RETRY_COUNT', ['max', 'retri', 'count']],
  ['C, C++ and C# or Go', ['c', 'c++', 'c#', 'go']],
  ['提交前跑lint', ['提交', '交前', '前跑', 'lint']],
  ['我们的测试', ['测试']],
  ['デプロイは金曜', ['デプ', 'プロ', 'ロイ', '金曜']],
  ['배포는', ['배포', '포는']],
  ['Релиз 2', ['релиз', '2']],
  ['b῝', ['b']],
])('%s', (text, words) => {
  expect(contentWords(text)).toEqual(words);
});
