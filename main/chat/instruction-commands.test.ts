import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from '../../e2e/scripted-provider.ts';
import { findSkills } from '../agent/skills.ts';
import { commitAll, tempFolder } from '../platform/testing/folders.ts';
import { scene } from './testing/scene.ts';

test('/instructions says what was loaded, what waits and what could not be', async () => {
  const { chat, provider } = await scene({
    files: {
      'AGENTS.md': 'Use pnpm. @.env',
      '.env': 'A=1',
      '.claude/rules/sql.md': '---\npaths: "**/*.sql"\n---\nName every constraint',
      '.claude/skills/release/SKILL.md': 'Cut a release',
      'web/AGENTS.md': 'Style with modules',
    },
  });
  provider.chat.reply(callTool('list_files', { path: 'web' }));
  await chat.say('What is in web?');
  await chat.say('/instructions');

  expect(chat.last('notice').text.split('\n\n')).toEqual([
    'Loaded for every message:\n• AGENTS.md',
    'Loaded as the agent worked:\n• web/AGENTS.md',
    'Waiting for a matching file:\n• .claude/rules/sql.md (**/*.sql)',
    'Not loaded:\n• .env is a file of secrets',
    'Skills, loaded when needed:\n• release',
  ]);
});

test('/init asks the model for an AGENTS.md, with the wishes typed after it', async () => {
  const { chat, provider } = await scene();
  await chat.say('/instructions');
  expect(chat.last('notice').text).toContain('/init drafts');

  await chat.say('/init in German');
  expect(chat.last('user').text).toBe('/init in German');
  expect(JSON.stringify(provider.chat.last().body)).toMatch(/Draft an AGENTS\.md.*in German/);
});

test("the root's skills apply in a subfolder, whose own win", async () => {
  const root = tempFolder({
    '.claude/skills/release/SKILL.md': 'Release all',
    '.agents/skills/review/SKILL.md': 'Review',
    'web/.claude/skills/release/SKILL.md': 'Release web',
  });
  commitAll(root);
  const skills = await findSkills({ folder: join(root, 'web'), home: tempFolder() });
  expect(skills.map(({ body }) => body)).toEqual(['Release web', 'Review']);
});
