import { expect, test } from 'vitest';
import { learningProject, PREFER_LOG_INFO } from '../testing/project.ts';

const AUTO = [{ text: PREFER_LOG_INFO, auto: true }];

test('fresh evidence on three days promotes a rule, and thirty days without any retire it', async () => {
  const project = learningProject();
  await project.correctOnDays(2);
  expect(await project.learning.promptBlock()).toBe('');
  await project.correctOnDays(1);
  expect(await project.accepted()).toEqual(AUTO);
  expect(await project.learning.promptBlock()).toContain(`- ${PREFER_LOG_INFO}`);
  expect(project.read('rules.md')).toContain(`- ${PREFER_LOG_INFO} (auto)\n`);

  project.passDays(29);
  expect(await project.accepted()).toEqual(AUTO);
  project.passDays(1);
  expect(await project.mined()).toMatchObject({
    accepted: [],
    candidates: [{ text: PREFER_LOG_INFO, days: 0 }],
    journal: [
      { day: '2090-02-12', text: `Retired after 30 days without fresh evidence: ${PREFER_LOG_INFO}` },
      { day: '2090-01-13', text: `Promoted on evidence from 3 days: ${PREFER_LOG_INFO}` },
    ],
  });
  expect(await project.learning.promptBlock()).toBe('');
});

test('a retired rule has to earn its three days again', async () => {
  const project = learningProject();
  await project.correctOnDays(3);
  project.passDays(30);
  await project.mined();
  await project.correctOnDays(2);
  expect(await project.accepted()).toEqual([]);
  await project.correctOnDays(1);
  expect(await project.accepted()).toEqual(AUTO);
});

test('an overdue rule is not sent, even before the next mining', async () => {
  const project = learningProject();
  await project.correctOnDays(3);
  project.passDays(30);
  expect(await project.learning.promptBlock()).toBe('');
});

test('reinforcement puts retirement off', async () => {
  const project = learningProject();
  await project.correctOnDays(3);
  project.passDays(20);
  await project.correctOnDays(1);
  project.passDays(29);
  expect(await project.accepted()).toEqual(AUTO);
});

test('one busy afternoon, an import and opening the app on many days promote nothing', async () => {
  const project = learningProject();
  for (let n = 0; n < 5; n++) await project.correct();
  await project.learning.addCandidates(['Use tabs.']);
  for (let day = 0; day < 4; day++) {
    project.passDays(1);
    await project.restart();
    await project.agentReads('src/file1.ts');
    await project.mined();
  }
  expect(await project.mined()).toMatchObject({ accepted: [], candidates: [{ days: 0 }, { days: 1 }] });
});

test('both numbers, and promotion itself, are settings', async () => {
  const project = learningProject();
  Object.assign(project.settings, { dailyPromotion: false, promotionDays: 2, retirementDays: 5 });
  await project.correctOnDays(2);
  expect(await project.accepted()).toEqual([]);
  project.settings.dailyPromotion = true;
  expect(await project.accepted()).toEqual(AUTO);
  project.passDays(5);
  expect(await project.accepted()).toEqual([]);
});

test('an automatic rule is withdrawn when the user swaps back', async () => {
  const project = learningProject();
  await project.correctOnDays(3);
  for (const _ of [1, 2]) await project.correct('log.info', 'console.log');
  expect(await project.mined()).toMatchObject({ accepted: [], candidates: [] });
  expect(project.read('journal.md')).toContain('Withdrawn');
});

test.each([2, 3])('a rule accepted after %i days of evidence never goes by itself', async (days) => {
  const project = learningProject();
  await project.correctOnDays(days);
  const { candidates, accepted } = await project.mined();
  await project.learning.accept([...candidates, ...accepted].map(({ key }) => key));
  for (const _ of [1, 2]) await project.correct('log.info', 'console.log');
  project.passDays(400);
  expect(await project.accepted()).toEqual([{ text: PREFER_LOG_INFO, auto: false }]);
});

test.each([2, 3])(
  'a rule rejected after %i days stays rejected, whatever recurs or is imported',
  async (days) => {
    const project = learningProject();
    await project.correctOnDays(days);
    const { candidates, accepted } = await project.mined();
    await project.learning.reject([...candidates, ...accepted].map(({ key }) => key));
    await project.restart();
    await project.correctOnDays(3);
    expect(await project.learning.addCandidates(['prefer `log.info` over `console.log`'])).toEqual([]);
    expect(await project.mined()).toMatchObject({ accepted: [], candidates: [] });
  },
);
