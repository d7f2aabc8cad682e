import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../shared/tokens.ts';
import { tempFolder, writeFiles } from '../platform/testing/folders.ts';
import { buildSystemPrompt } from './system-prompt.ts';
import { chatIn } from './testing/chat.ts';

type Files = Parameters<typeof tempFolder>[0];

function promptFor(
  project: Files,
  home: Files = {},
  options: Partial<Parameters<typeof buildSystemPrompt>[0]> = {},
) {
  const sources = { folder: tempFolder(project), home: tempFolder(home), settingsText: '' };
  return buildSystemPrompt({ ...sources, window: 32_000, blocks: [], ...options });
}

const skill = (name: string, description: string, body = 'The steps.') => ({
  [`.agents/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n${body}`,
});

test('the prompt ranks its sources, leaves confirming to the app, and has no date and no memory tool', async () => {
  const prompt = await promptFor({}, {}, { folder: '/absent' });
  expect(prompt).toMatch(
    /current message comes first, then the instruction files, then memory.*never grants a permission/,
  );
  expect(prompt).toContain('Only the app confirms');
  expect(prompt).not.toMatch(/remember|forget|recall|\d{4}|\d:\d/i);
});

describe('instructions', () => {
  test('all sources apply, before the skills and the given blocks', async () => {
    const project = { 'AGENTS.md': 'Use pnpm', 'CLAUDE.md': 'Use tabs', ...skill('release', 'Cut one') };
    const prompt = await promptFor(
      project,
      { '.zcode/AGENTS.md': 'Be terse' },
      { settingsText: 'British', blocks: ['Rules', '', 'Facts'] },
    );
    expect(prompt).toMatch(
      /British.*Be terse.*From AGENTS.md\n\nUse pnpm.*From CLAUDE.md\n\nUse tabs.*release: Cut one\n\nRules\n\nFacts$/s,
    );
  });

  test('CLAUDE.md serves when there is no AGENTS.md, however it was saved', async () => {
    const files = { 'CLAUDE.md': Buffer.from('\ufeffUse yarn\r\n部署\r\n', 'utf16le') };
    expect(await promptFor(files)).toMatch(/From CLAUDE.md\n\nUse yarn\n部署$/);
  });

  test('a long file is cut with a note, and does not push out a short one', async () => {
    const prompt = await promptFor(
      { 'AGENTS.md': 'A rule.\n'.repeat(50_000) },
      { '.zcode/AGENTS.md': 'Be terse' },
      { window: 4_000 },
    );
    expect(prompt).toMatch(/Be terse.*A rule\.\n\[Cut to fit: \d+ more characters/s);
    expect(estimateTokens(prompt)).toBeLessThan(1_200);
  });

  test('an unreadable file is named', async () => {
    expect(await promptFor({ 'AGENTS.md': Uint8Array.of(1, 0, 0, 2, 0) })).toMatch(
      /AGENTS.md is a binary file/,
    );
  });

  test('a link is followed inside the project, and not out of it', async () => {
    const inner = tempFolder({ 'docs/rules.md': 'Use pnpm' });
    symlinkSync('docs/rules.md', join(inner, 'AGENTS.md'));
    expect(await promptFor({}, {}, { folder: inner })).toContain('Use pnpm');

    const outer = tempFolder({ '.agents/skills/a/notes': '' });
    symlinkSync(join(inner, 'docs/rules.md'), join(outer, 'AGENTS.md'));
    symlinkSync(join(inner, 'docs/rules.md'), join(outer, '.agents/skills/a/SKILL.md'));
    const prompt = await promptFor({}, {}, { folder: outer });
    expect(prompt).toContain('links out of the project');
    expect(prompt).not.toContain('pnpm');
  });
});

describe('skills', () => {
  test("are listed by name and description, and loaded on demand; the project's wins", async () => {
    const chat = await chatIn(skill('release', 'Cut a release', 'Tag it first.'));
    writeFiles(chat.home, {
      ...skill('release', 'Personal', 'Just push.'),
      ...skill('review', 'Review a change'),
    });

    expect((await chat.call('use_skill', { name: 'Release' })).output).toMatch(
      /skills.release\.\n\nTag it first\.$/,
    );
    expect(chat.provider.chat.last().system).toMatch(
      /use_skill\.\n- release: Cut a release\n- review: Review a change$/,
    );
    expect((await chat.call('use_skill', { name: '../x' })).output).toMatch(
      /The skills are: release, review\.$/,
    );
  });

  test.each([
    ['a mark and Windows lines', '\ufeff---\r\nname: ship\r\ndescription: "Use when: asked"\r\n---\r\nGo'],
    ['a folded description', '---\ndescription: >\n  Use when:\n  asked\n---\nGo'],
    ['a colon that YAML forbids', '\n--- \nname: ship\ndescription: Use when: asked\n---\nGo'],
    ['no front matter', '# Use when: asked\nGo'],
  ])('one with %s is read', async (_, text) => {
    expect(
      await promptFor({ '.agents/skills/ship/SKILL.md': text, '.agents/skills/README.md': 'x' }),
    ).toMatch(/\.\n- ship: Use when: asked$/);
  });

  test('an unreadable one is named, and costs no other', async () => {
    const files = {
      '.agents/skills/broken/SKILL.md': Uint8Array.of(1, 0, 0, 2, 0),
      ...skill('ship', 'Ship it'),
    };
    expect(await promptFor(files)).toMatch(/- broken: \[Could not be read\.\]\n- ship: Ship it$/);
  });

  test('hundreds do not crowd a small window', async () => {
    const many = Object.assign(
      {},
      ...Array.from({ length: 100 }, (_, n) => skill(`s${n}`, 'Words '.repeat(100))),
    );
    const prompt = await promptFor(many, {}, { window: 4_000 });
    expect(prompt).toMatch(/\[\d+ more\./);
    expect(estimateTokens(prompt)).toBeLessThan(600);
  });
});
