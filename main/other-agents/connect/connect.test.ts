import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../../../e2e/sandbox.ts';
import type { AgentId } from '../../../shared/other-agents.ts';
import { propertyOptions } from '../../platform/testing/property.ts';
import { noteHeard, noteOutcome, readRecord } from '../records.ts';
import { planConnect, planDisconnect } from './connect.ts';
import { hooks } from './entries.ts';
import { findProgram, launchOf } from './launch.ts';
import { agentStatuses } from './status.ts';

const SETTINGS = '.claude/settings.json';
const CONFIG = '.codex/config.toml';

function homeWith(files: Record<string, string | Uint8Array>, env: NodeJS.ProcessEnv = {}) {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  const { home } = sandbox;
  sandbox.write(home, files);
  const place = { env, home, root: join(sandbox.dir, 'memories') };
  const plan = (agent: AgentId) => planConnect(agent, place, { saveMode: 'automatically' });
  return {
    ...place,
    plan,
    read: (name: string) => readFileSync(join(home, name), 'utf8'),
    connect: async (agent: AgentId) => (await plan(agent)).apply(),
    disconnect: async (agent: AgentId) => (await planDisconnect(agent, place)).apply(),
  };
}

test.for([
  '',
  '{}',
  '{\n}\n',
  '{"model":"opus"}',
  '\ufeff{\r\n\t"model": "opus" // mine\r\n}\r\n',
  '{ /* nothing yet */ }',
  '{\n    "hooks": {},\n    "big": 12345678901234567890\n}',
  '{\n  "hooks": {\n    "Stop": [ ],\n    "PreToolUse": [{ "hooks": [{ "type": "command", "command": "lint" }] }]\n    // more later\n  }\n}\n',
])('connecting twice adds the hooks once, and disconnecting gives back %j', async (text) => {
  const { connect, disconnect, plan, read } = homeWith({ [SETTINGS]: text });
  await connect('claude-code');
  const errors: [] = [];
  const { hooks } = parse(read(SETTINGS).replace('\ufeff', ''), errors);
  expect(errors).toEqual([]);
  for (const event of ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'Stop'])
    expect(hooks[event].at(-1).hooks[0].command).toContain('hook --agent claude-code');
  expect((await plan('claude-code')).change.files).toEqual([]);
  await connect('claude-code');
  await disconnect('claude-code');
  expect(read(SETTINGS)).toBe(text);
});

test('any settings, however they are indented, come back byte for byte', () => {
  const launch = launchOf('codex', ['/my tools/node', "/o'brien/cli.cjs"]);
  const events = fc.dictionary(fc.constantFrom('Stop', 'SessionStart', 'Other'), fc.array(fc.jsonValue()));
  const settings = fc.record({ a: fc.jsonValue(), hooks: events, z: fc.jsonValue() }, { requiredKeys: [] });
  fc.assert(
    fc.property(settings, fc.constantFrom('', '  ', '\t'), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const added = hooks.add(text, launch);
      expect(hooks.read(added.text)).toHaveLength(5);
      expect(hooks.remove(added.text, added.empties)).toBe(text);
    }),
    propertyOptions(100),
  );
});

test.for([
  '',
  'model = "x"',
  '# mine\r\nmodel = "x"\r\n\r\n',
  '[mcp_servers.docs]\ncommand = "docs" # ours\n# the end\n',
])("Codex's config gets the server, and is given back as %j", async (text) => {
  const { connect, disconnect, plan, read } = homeWith(
    { [CONFIG]: text },
    { ZCODE_STORAGE_DIR: '/somewhere' },
  );
  await connect('codex');
  expect(parseToml(read(CONFIG))).toMatchObject({
    mcp_servers: { tacit: { command: process.execPath, env: {} } },
  });
  expect((await plan('codex')).change.files).toEqual([]);
  await disconnect('codex');
  expect(read(CONFIG)).toBe(text);
});

test('what the user and the agent add after connecting survives disconnecting', async () => {
  const { connect, disconnect, read, home } = homeWith({ [CONFIG]: 'model = "x"\n' });
  await connect('codex');
  const later = '\n# trusted\n[projects."/shop"]\ntrust_level = "trusted"\n';
  writeFileSync(join(home, CONFIG), read(CONFIG) + later);
  const edited = JSON.parse(read('.codex/hooks.json'));
  edited.hooks.Stop[0].hooks.push({ type: 'command', command: 'beep' });
  writeFileSync(join(home, '.codex/hooks.json'), JSON.stringify(edited));
  await disconnect('codex');
  expect(read(CONFIG)).toBe(`model = "x"\n${later}`);
  expect(read('.codex/hooks.json')).toBe(
    '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"beep"}]}]}}',
  );
});

test('approvals that Codex adds to the server survive connecting again, and go with it', async () => {
  const { connect, disconnect, read, home } = homeWith({ [CONFIG]: 'model = "x"\n' });
  await connect('codex');
  const respelt = read(CONFIG).replace('[mcp_servers.tacit]', '  [mcp_servers."tacit"]');
  const approved = `${respelt}\n[mcp_servers.tacit.tools.recall]\napproval_mode = "approve"\n`;
  writeFileSync(join(home, CONFIG), approved);

  await connect('codex');
  expect(read(CONFIG)).toBe(approved);
  await disconnect('codex');
  expect(read(CONFIG)).toBe('model = "x"\n');
});

test('a preview writes nothing, and files that connecting made go again', async () => {
  const { connect, disconnect, plan, home, root } = homeWith({});
  expect((await plan('claude-code')).change.files).toHaveLength(2);
  expect([readdirSync(home), existsSync(root)]).toEqual([[], false]);
  for (const step of [connect, disconnect])
    for (const agent of ['claude-code', 'codex'] as const) await step(agent);
  expect(readdirSync(home)).toEqual([]);
});

test.for([
  ['claude-code', '.claude.json', '{"a": 1,', /not valid JSON/],
  ['claude-code', SETTINGS, '{"hooks": {}, "hooks": {}}', '"hooks" twice'],
  ['claude-code', SETTINGS, '[]', /not a JSON object/],
  ['claude-code', SETTINGS, '{"hooks": {"Stop": "beep"}}', /"hooks.Stop" is not a list/],
  ['codex', CONFIG, 'model = ', /not valid TOML \(line 1\)/],
  ['codex', CONFIG, 'mcp_servers = { docs = { command = "docs" } }', /not written as/],
] as const)('%s is not connected while %s holds %s', async ([agent, name, text, reason]) => {
  const { connect, read, home, root } = homeWith({ [name]: text });
  await expect(connect(agent)).rejects.toThrow(reason);
  expect(read(name)).toBe(text);
  expect(readdirSync(home, { recursive: true })).toHaveLength(name.split('/').length);
  expect(existsSync(root)).toBe(false);
});

test('a settings file that is a link into dotfiles stays a link, with its mode', async () => {
  const { connect, read, home } = homeWith({ 'dotfiles/claude.json': '{}' });
  mkdirSync(join(home, '.claude'));
  symlinkSync(join(home, 'dotfiles/claude.json'), join(home, SETTINGS));
  chmodSync(join(home, SETTINGS), 0o640);
  await connect('claude-code');
  expect(lstatSync(join(home, SETTINGS)).isSymbolicLink()).toBe(true);
  expect(statSync(join(home, SETTINGS)).mode & 0o777).toBe(0o640);
  expect(read('dotfiles/claude.json')).toContain('hook --agent');
});

test('a file that connecting made, and that has moved into dotfiles since, loses the hooks and keeps its link', async () => {
  const { connect, disconnect, read, home } = homeWith({});
  await connect('claude-code');
  renameSync(join(home, SETTINGS), join(home, 'dotfile.json'));
  symlinkSync(join(home, 'dotfile.json'), join(home, SETTINGS));
  await disconnect('claude-code');
  expect([read(SETTINGS), read('dotfile.json')]).toEqual(['{}\n', '{}\n']);
});

test('two that connect at the same time both succeed, and so do two that disconnect', async () => {
  const { plan, read, ...place } = homeWith({ [SETTINGS]: '{}' });
  for (const { apply } of [await plan('claude-code'), await plan('claude-code')]) await apply();
  expect(hooks.read(read(SETTINGS))).toHaveLength(5);
  const leave = () => planDisconnect('claude-code', place);
  for (const { apply } of [await leave(), await leave()]) await apply();
  expect(readdirSync(place.home)).toEqual(['.claude']);
  expect(read(SETTINGS)).toBe('{}');
});

test('connecting again keeps when to save, drops an old problem, and asks for trust if the hooks changed', async () => {
  const { read, ...place } = homeWith({});
  const reconnect = async () => {
    await (await planConnect('codex', place, {})).apply();
    return (await agentStatuses(place.root))[1];
  };
  await (await planConnect('codex', place, { saveMode: 'when-told' })).apply();
  await noteHeard(place.root, 'codex');
  await noteOutcome(place.root, 'codex', 'saving', 'The model is down.');
  const saving = expect.stringContaining('Only what you ask');
  expect(await reconnect()).toMatchObject({ saving, nextStep: undefined, problems: [] });

  const foreign = read('.codex/hooks.json').replaceAll('cli.cjs', 'elsewhere/cli.cjs');
  writeFileSync(join(place.home, '.codex/hooks.json'), foreign);
  expect((await agentStatuses(place.root))[1]?.problems[0]?.reason).toContain('another Tacit');
  expect(await reconnect()).toMatchObject({ nextStep: expect.stringContaining('/hooks'), problems: [] });
});

test("connecting and the status both say that Codex's settings turn hooks off", async () => {
  const { plan, root } = homeWith({ [CONFIG]: '[features]\nhooks = false\n' });
  const { change, apply } = await plan('codex');
  await apply();
  expect(change.notes.join()).toContain('hooks = false');
  expect((await agentStatuses(root))[1]?.problems[0]?.reason).toContain('hooks = false');
});

test('if the agent rewrites a file meanwhile, its text wins and nothing is half connected', async () => {
  const { plan, read, home, root } = homeWith({ [SETTINGS]: '{}', '.claude.json': '{}' });
  const { apply } = await plan('claude-code');
  writeFileSync(join(home, SETTINGS), '{"theme":"dark"}');
  await expect(apply()).rejects.toThrow(/changed just now/);
  expect([read(SETTINGS), read('.claude.json')]).toEqual(['{"theme":"dark"}', '{}']);
  expect(await readRecord(root, 'claude-code')).toBeUndefined();
});

test("the user's own tacit server is kept, and the preview shows none of their keys", async () => {
  const own = '{"mcpServers":{"tacit":{"command":"tacit","args":["mcp","--agent","claude-code"]}}}';
  const key = `ghp_${'a1B2'.repeat(9)}`;
  const { connect, disconnect, plan, read } = homeWith({
    '.claude.json': own,
    [SETTINGS]: `{"env":{"T":"${key}"}}`,
  });
  expect(JSON.stringify((await plan('claude-code')).change)).not.toContain(key);
  await connect('claude-code');
  await disconnect('claude-code');
  expect(read('.claude.json')).toBe(own);
});

test('the status says what is left to do, and notices hooks that are gone or switched off', async () => {
  const { connect, home, root } = homeWith({ [SETTINGS]: '{"disableAllHooks":true}' });
  await connect('claude-code');
  await connect('codex');
  writeFileSync(join(home, '.codex/hooks.json'), '{}');
  expect(await agentStatuses(root)).toMatchObject([
    { problems: [{ reason: expect.stringContaining('disableAllHooks') }] },
    {
      nextStep: expect.stringContaining('/hooks'),
      problems: [{ reason: expect.stringContaining('are gone') }],
    },
  ]);
});

test('the app, which is no Node itself, says so when there is none on the PATH', async () => {
  const { connect, home } = homeWith({}, { PATH: '' });
  Object.assign(process.versions, { electron: '41' });
  onTestFinished(() => void Reflect.deleteProperty(process.versions, 'electron'));
  await expect(connect('codex')).rejects.toThrow('Node.js is not on your PATH');
  expect(readdirSync(home)).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'the packaged app names the installed command, or says that there is none',
  async () => {
    const { home } = homeWith({ 'bin/node': '', 'lib/tacit/dist/cli.cjs': '' });
    Object.assign(process.versions, { electron: '41' });
    onTestFinished(() => void Reflect.deleteProperty(process.versions, 'electron'));
    const find = () => findProgram({ PATH: join(home, 'bin') }, '/opt/Tacit/app.asar/dist/cli.cjs');
    await expect(find()).rejects.toThrow('npm install --global');

    symlinkSync(join(home, 'lib/tacit/dist/cli.cjs'), join(home, 'bin/tacit'));
    expect(await find()).toEqual([join(home, 'bin/node'), join(home, 'lib/tacit/dist/cli.cjs')]);
  },
);
