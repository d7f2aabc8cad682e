import { copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { everythingIn } from '../../platform/testing/folders.ts';
import { forgetPhraseOrId } from '../library/forget.ts';
import { editByHand } from '../store/testing/collections.ts';
import { openProject } from '../testing/project.ts';

async function forgetPhrase({ engine }: ReturnType<typeof openProject>, phrase: string) {
  const { certain } = await engine.findToForget(phrase);
  expect(certain).toBeDefined();
  return engine.edits.forget(certain ? [certain] : []);
}

test.each(['project', 'personal'] as const)(
  'a forgotten %s fact is in no file, though it was edited, given to a model and queued',
  async (scope) => {
    const project = openProject();
    const { memory } = await project.remember('The mascot is a wombat', scope);
    await project.edits.update([memory], { content: 'The mascot is a quokka' });
    const chat = project.engine.forChat();
    await chat.standing(32_000);
    await chat.recall('who is the mascot?', 32_000);
    const turn = { user: 'The mascot is a quokka', assistant: 'Nice.', provider: 'not connected' };
    expect(await project.engine.extraction.enqueue({ ...turn, startedAt: new Date().toISOString() })).toBe(
      true,
    );

    await forgetPhrase(project, 'quokka');
    await project.engine.close(0);

    expect(everythingIn(project.root)).not.toMatch(/quokka|wombat|mascot/i);
  },
);

test('forgetting a fact erases the facts that it replaced, and Undo returns their history', async () => {
  const project = openProject();
  const { edits, remember, root } = project;
  const first = await remember('We deploy from the staging branch');
  const second = await remember('We deploy from the canary branch');
  await edits.remove(first.memory);
  const third = await remember('Deployments come from release');
  await edits.remove(second.memory, third.memory);
  await edits.remove((await remember('Fonts come from the CDN')).memory);

  const changes = await forgetPhrase(project, 'release');
  expect(changes).toHaveLength(1);
  expect(everythingIn(root)).not.toMatch(/staging|canary|release/);
  expect(everythingIn(root)).toContain('Fonts come from the CDN');

  await edits.undo(changes);
  expect(await project.contents()).toEqual(['Deployments come from release']);
  expect(everythingIn(root)).toContain('staging');
});

test('a replaced fact that was restored is not forgotten with its replacement', async () => {
  const project = openProject();
  const old = await project.remember('We deploy from staging');
  const { memory } = await project.remember('We deploy from release');
  await project.edits.undo(await project.edits.remove(old.memory, memory));

  await project.edits.forget([memory]);

  expect(await project.contents()).toEqual(['We deploy from staging']);
});

test('a fact that only the history holds can be forgotten', async () => {
  const project = openProject();
  await project.edits.remove((await project.remember('We deploy from staging')).memory);

  const changes = await forgetPhrase(project, 'staging');

  expect(everythingIn(project.root)).not.toContain('staging');
  expect(await project.edits.describe(changes)).toMatchObject([{ text: 'We deploy from staging' }]);
});

test('forgetting an earlier text of a memory keeps its present one', async () => {
  const project = openProject();
  const { memory } = await project.remember('We deploy from staging');
  await project.edits.update([memory], { content: 'We deploy from release', pinned: true });

  const changes = await forgetPhrase(project, 'deploy from staging');
  expect(everythingIn(project.root)).not.toContain('staging');
  expect(project.engine.all()).toMatchObject([{ content: 'We deploy from release', pinned: true }]);

  await project.edits.undo(changes);
  expect(await project.contents()).toEqual(['We deploy from release']);
  expect(everythingIn(project.root)).toContain('We deploy from staging');
});

test.each([
  ['branch', 'branch'],
  [undefined, 'we-deploy-from-release'],
])(
  'forgetting an earlier text keeps unknown keys, and the id %s unless it spells that text',
  async (id, kept) => {
    const project = openProject();
    const fields = { id, content: 'We deploy from staging', type: 'project', source: 'user' } as const;
    const { memory } = await project.edits.remember(fields, 'project');
    editByHand(memory.file, (text) => text.replace('metadata:', 'owner: kim\nmetadata:'));
    await project.edits.update([memory], {
      content: 'We deploy from release',
      quote: 'release, not staging',
    });

    const changes = await forgetPhrase(project, 'staging');

    const [left] = project.engine.all();
    expect(left).toMatchObject({ id: kept, createdAt: memory.createdAt });
    expect(readFileSync(left?.file ?? '', 'utf8')).toContain('owner: kim');
    expect(everythingIn(project.root)).not.toContain('staging');
    await project.edits.undo(changes);
    expect(project.engine.all()).toMatchObject([{ id: memory.id, quote: 'release, not staging' }]);
  },
);

test('another process that saw an earlier text does not record it again once it is forgotten', async () => {
  const project = openProject();
  await project.remember('Fonts come from the CDN');
  const other = openProject({}, project.root, project.folder);
  await other.contents();
  const fields = {
    id: 'branch',
    content: 'We deploy from staging',
    type: 'project',
    source: 'user',
  } as const;
  const { memory } = await project.edits.remember(fields, 'project');
  for (const content of ['We deploy from canary', 'We deploy from release']) {
    await other.contents();
    await project.edits.update([memory], { content });
  }

  await forgetPhrase(project, 'staging');
  await other.remember('I prefer tabs');

  expect(everythingIn(project.root)).not.toContain('staging');
});

test('a fact whose file was deleted while Tacit was closed can be forgotten from the history', async () => {
  const first = openProject();
  const { memory } = await first.remember('We deploy from staging');
  const project = await first.restart();
  rmSync(memory.file);

  await forgetPhrase(project, 'staging');

  expect(everythingIn(project.root)).not.toContain('staging');
});

test('forgetting the text that a hand edit replaced takes it out of the front matter too', async () => {
  const first = openProject();
  const fields = { id: 'vendor', content: 'The vendor is Tapir', type: 'project', source: 'user' } as const;
  const { memory } = await first.edits.remember({ ...fields, quote: 'we buy from Tapir' }, 'project');
  const project = await first.restart();
  editByHand(memory.file, (text) => text.replace(/Tapir\n$/, 'Lemur\n'));

  await forgetPhrase(project, 'Tapir');

  expect(project.engine.all()).toMatchObject([{ id: 'vendor', content: 'The vendor is Lemur' }]);
  expect(everythingIn(project.root)).not.toContain('Tapir');
});

test("an editor's backups of a forgotten fact go with it", async () => {
  const project = openProject();
  const { file } = (await project.remember('The vendor is Tapir')).memory;
  for (const path of [file, join(dirname(file), 'MEMORY.md')]) copyFileSync(path, `${path}~`);

  await forgetPhrase(project, 'Tapir');

  expect(everythingIn(project.root)).not.toMatch(/tapir/i);
});

test('a short fact whose file was renamed by hand leaves no history under its old name', async () => {
  const project = openProject();
  const { file } = (await project.remember('Use zsh')).memory;
  renameSync(file, join(dirname(file), 'shell.md'));

  await forgetPhrase(project, 'zsh');

  expect(everythingIn(project.root)).not.toContain('zsh');
});

test('a fact that was renamed by hand between its edits leaves no earlier text', async () => {
  const { engine, edits, remember, root } = openProject();
  await remember('Use zsh');
  for (const [name, content] of [
    ['shell.md', 'Use fish'],
    ['login.md', 'Use nushell'],
  ]) {
    renameSync(engine.all()[0].file, join(dirname(engine.all()[0].file), name));
    await engine.refresh();
    await edits.update([engine.all()[0]], { content });
  }

  await edits.forget([engine.all()[0]]);

  expect(everythingIn(root)).not.toMatch(/zsh|fish/);
});

test('forgetting all that match takes those in the history too', async () => {
  const { engine, edits, remember, root } = openProject();
  await edits.remove((await remember('The web app reports to Sentry')).memory);
  await remember('Finance pays the Sentry bill');

  expect((await forgetPhraseOrId(engine, 'Sentry', true)).forgotten).toHaveLength(2);
  expect(everythingIn(root)).not.toMatch(/sentry/i);
});

test('forgetting what only waits for approval withdraws it', async () => {
  const { engine, root } = openProject();
  const turn = { user: 'Pick a queue', assistant: 'RabbitMQ.', startedAt: new Date().toISOString() };
  await engine.extraction.suggest(
    { action: 'add', type: 'project', content: 'We use RabbitMQ', quote: '' },
    turn,
  );
  expect(everythingIn(root)).toContain('RabbitMQ');

  await engine.findToForget('RabbitMQ');
  expect(everythingIn(root)).toContain('RabbitMQ');
  await forgetPhraseOrId(engine, 'RabbitMQ', false);

  expect(everythingIn(root)).not.toContain('RabbitMQ');
});

test('a phrase that several facts match, or none in full, only offers them', async () => {
  const { engine, remember } = openProject();
  await remember('Unit tests run with pnpm');
  await remember('End-to-end tests need the VPN');

  const several = await engine.findToForget('tests');
  const partial = await engine.findToForget('VPN certificate');

  expect([several.certain, several.matches.length]).toEqual([undefined, 2]);
  expect([partial.certain, partial.matches]).toEqual([undefined, []]);
  expect(partial.candidates).toMatchObject([{ content: 'End-to-end tests need the VPN' }]);
});

test("a word that is one fact's id and in another's text is not certain", async () => {
  const { engine, edits, remember } = openProject();
  await edits.remember({ id: 'tests', content: 'Run vitest', type: 'project', source: 'user' }, 'project');
  await remember('End-to-end tests need the VPN');

  const match = await engine.findToForget('tests');

  expect([match.certain, match.byId?.content, match.candidates.length]).toEqual([undefined, 'Run vitest', 2]);
});

test('an id that both scopes have needs its scope', async () => {
  const { engine, remember } = openProject();
  const { memory } = await remember('I prefer tabs');
  await remember('I prefer tabs', 'personal');

  expect((await engine.findToForget(memory.id)).byId).toBeUndefined();
  expect((await engine.findToForget(`personal:${memory.id}`)).byId?.scope).toBe('personal');
});

test('forgetting what still waits for extraction keeps it from being saved', async () => {
  const { engine, root } = openProject();
  const turn = {
    user: 'We deploy from staging. We use pnpm.',
    assistant: 'Noted.',
    provider: 'not connected',
  };
  await engine.extraction.enqueue({ ...turn, startedAt: new Date().toISOString() });

  expect((await forgetPhraseOrId(engine, 'staging', false)).candidates).toEqual([]);

  expect(everythingIn(root)).not.toContain('staging');
  expect(everythingIn(root)).toContain('pnpm');
});

test('a turn that began before a reset cannot bring a fact back', async () => {
  const { engine, edits, remember, contents } = openProject();
  const user = 'From now on, always use pnpm for installs.';
  await remember('Always use pnpm for installs');
  const startedAt = new Date(Date.now() - 1_000).toISOString();

  await edits.forgetEverything('project');
  await engine.extraction.enqueue({ user, assistant: 'Will do.', startedAt });
  await engine.extraction.idle();

  expect(await contents()).toEqual([]);
});

test('forgetting project:x leaves what personal:x replaced, and says which scope it was', async () => {
  const { edits, remember, root } = openProject();
  const save = (content, scope) =>
    edits.remember({ id: 'editor', content, type: 'user', source: 'user' }, scope);
  const old = await remember('I write in Emacs', 'personal');
  const personal = await save('I write in Helix', 'personal');
  await edits.remove(old.memory, personal.memory);
  const { memory } = await save('The team writes in Zed', 'project');

  await edits.forget([memory]);
  expect(everythingIn(root)).toContain('Emacs');

  expect(await edits.forget([personal.memory])).toMatchObject([{ action: 'forgotten', scope: 'personal' }]);
  expect(everythingIn(root)).not.toContain('Emacs');
});
