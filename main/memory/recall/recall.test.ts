import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contentsOf, openRecall } from './testing/memories.ts';

const STAGING = 'We deploy from the staging branch';
const RESET = 'The password reset flow uses signed links';
const UNIT = 'Unit tests run with vitest';
const VPN = 'End-to-end tests need the VPN';
const PNPM = 'We use pnpm, never yarn';
const AUTH = 'Authentication is in getSessionToken, in TypeScript';
const UNSPACED = [
  '提交前必须跑测试和lint检查',
  '金曜日はデプロイしません',
  '금요일에는배포하지않습니다',
  '吉祥物是一只橘猫',
];
const FACTS = [STAGING, RESET, UNIT, VPN, PNPM, AUTH, ...UNSPACED];
const IN_UNSPACED_TEXT = [
  ['测试', UNSPACED[0]],
  ['lint', UNSPACED[0]],
  ['デプロイ', UNSPACED[1]],
  ['배포', UNSPACED[2]],
  ['猫', UNSPACED[3]],
];

describe('search', () => {
  test('finds a fact by a stem, a part of an identifier, half a word, a typo or unspaced text', async () => {
    const { search } = await openRecall(FACTS);
    const cases = [
      ['deployments', STAGING],
      ['session token', AUTH],
      ['auth', AUTH],
      ['pasword', RESET],
    ];
    for (const [query = '', fact] of [...cases, ...IN_UNSPACED_TEXT])
      expect(await search(query), query).toEqual([fact]);
  });

  test('a message finds the rule on its topic, and a look-up only the word', async () => {
    const { search } = await openRecall(FACTS);
    expect(await search('install lodash')).toEqual([PNPM]);
    expect(await search('帮我安装 lodash')).toEqual([PNPM]);
    expect(await search('install')).toEqual([]);
  });

  test('small talk and unrelated messages find nothing', async () => {
    const { search } = await openRecall([...FACTS, 'Say thanks to whoever did good work', '我们都说谢谢']);
    const messages = [
      '',
      '?',
      'thanks',
      'ok, looks good',
      '谢谢',
      '好的，继续',
      'can we use a haiku?',
      '我们的预算是什么',
    ];
    for (const message of messages) expect(await search(message), message).toEqual([]);
  });

  test('a word of small talk can still be looked up', async () => {
    const { search } = await openRecall(['The worker is written in Go']);
    expect(await search('go')).toEqual(['The worker is written in Go']);
    expect(await search('go ahead')).toEqual([]);
  });

  test('tags, a title and a reworded index line count', async () => {
    const { save, search } = await openRecall();
    await save('Ask Mei first', { tags: ['billing'], title: 'Refunds', summary: 'Chargebacks too' });
    for (const query of ['billing', 'refund', 'chargeback'])
      expect(await search(query)).toEqual(['Ask Mei first']);
  });

  test('the request at the end of a long paste is what is searched for', async () => {
    const { search } = await openRecall(FACTS);
    expect(await search(`${'at frame 12\n'.repeat(50_000)}why is the VPN needed?`)).toEqual([VPN]);
  });

  test('between equal matches the important, the newer and the project’s come first', async () => {
    const { save, search, personal } = await openRecall();
    await save('Indent with two', { createdAt: '2025-01-01T00:00:00.000Z' });
    await save('Indent with four');
    await save('Indent with eight', { importance: 0.9 });
    await save('Indent with three', {}, personal);

    expect(await search('indent')).toEqual(['eight', 'four', 'two', 'three'].map((n) => `Indent with ${n}`));
    expect(await search('indent', 1)).toEqual(['Indent with eight']);
    expect(await search('indent', 0)).toEqual([]);
  });

  test('follows saves, hand edits, forgetting and a reset', async () => {
    const { save, search, forget, project } = await openRecall(FACTS);
    expect(await search('port')).toEqual([]);
    const { file } = await save('The port is 4100');
    expect(await search('4100')).toEqual(['The port is 4100']);

    writeFileSync(file, 'The port is 4300');
    await project.refresh();
    expect(await search('4100')).toEqual([]);
    expect(await search('port')).toEqual(['The port is 4300']);

    for (const memory of project.all().filter(({ content }) => content === VPN)) await forget(memory);
    expect(await search('VPN')).toEqual([]);
    rmSync(project.dir, { recursive: true });
    await project.refresh();
    expect(await search('port')).toEqual([]);
  });
});

describe('matchingAll', () => {
  test('reads past a possessive particle', async () => {
    const { recall } = await openRecall(['测试环境的数据库每周一重置']);
    expect(await recall.matchingAll('测试环境数据库')).toHaveLength(1);
  });

  test('takes the facts that hold every content word', async () => {
    const { recall } = await openRecall(FACTS);
    const matching = async (phrase: string) => contentsOf(await recall.matchingAll(phrase)).sort();
    const cases = [
      ['the deploy branch', STAGING],
      ['the VPN one', VPN],
      ['typescript', AUTH],
      ['get session token', AUTH],
    ];
    for (const [phrase = '', fact] of [...cases, ...IN_UNSPACED_TEXT])
      expect(await matching(phrase), phrase).toEqual([fact]);
    expect(await matching('tests')).toEqual([VPN, UNIT]);
  });

  test('takes nothing on a fragment, a topic, a part of the words or no words', async () => {
    const { recall } = await openRecall(FACTS);
    const phrases = [
      'auth',
      'script',
      'pasword',
      'install lodash',
      'deploy from release',
      'we use Go',
      '提交测试',
      'that one',
      '',
    ];
    for (const phrase of phrases) expect(await recall.matchingAll(phrase), phrase).toEqual([]);
  });
});

test('a fact resembles the one that it may replace, and not one that only shares a word', async () => {
  const { recall } = await openRecall(['We deploy from staging', 'We use pnpm', '我们从预发分支部署']);
  const resembling = async (text: string) => contentsOf(await recall.resembling(text));

  expect(await resembling('We deploy from release now')).toEqual(['We deploy from staging']);
  expect(await resembling('我们现在从主干分支部署')).toEqual(['我们从预发分支部署']);
  expect(await resembling('Docs deploy from gh-pages')).toEqual([]);
  expect(await resembling('We use Postgres')).toEqual([]);
});
