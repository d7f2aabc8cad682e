import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const BASE = ['main/platform', 'shared'];
const ENGINES = ['main/model', 'main/memory', 'main/learning', ...BASE];

/** What each folder may import beside itself. */
const ALLOWED = {
  'main/index.ts': ['main/desktop', 'shared'],
  'main/desktop': ['main/other-agents', 'main/chat', 'main/agent', ...ENGINES],
  'main/cli': ['package.json', 'main/other-agents', 'main/chat', 'main/agent', ...ENGINES],
  'main/other-agents': ['main/chat', 'main/agent', ...ENGINES],
  'main/chat': ['main/agent', ...ENGINES],
  'main/agent': ENGINES,
  'main/model': BASE,
  'main/memory': BASE,
  'main/learning': BASE,
  'main/platform': ['shared'],
  preload: ['shared'],
  renderer: ['shared', 'assets'],
  shared: [],
};

const layerOf = (path) =>
  path
    .split('/')
    .slice(0, path.startsWith('main/') ? 2 : 1)
    .join('/');

const imports = ['main', 'preload', 'renderer', 'shared']
  .flatMap((top) =>
    readdirSync(top, { recursive: true }).map((name) => `${top}/${name}`.replaceAll('\\', '/')),
  )
  .filter((file) => /\.tsx?$/.test(file) && !/\.(test|live)\.|\/(testing|fixtures)\//.test(file))
  .flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport[ (])'([^']+)'/g)].map(
      ([statement, name]) => ({
        file,
        layer: layerOf(file),
        name: name.startsWith('.') ? posix.join(posix.dirname(file), name) : name,
        onDemand: statement.startsWith('import('),
        local: name.startsWith('.'),
      }),
    ),
  );

const layersImporting = (pattern) =>
  [...new Set(imports.filter(({ name }) => pattern.test(name)).map(({ layer }) => layer))].sort();

test('imports point down the layers and never up', () => {
  const upward = imports.filter(
    ({ layer, name, local }) => local && ![layer, ...ALLOWED[layer]].includes(layerOf(name)),
  );
  expect(upward).toEqual([]);
});

test('only the desktop shell and the preload import Electron', () => {
  expect(layersImporting(/^electron/)).toEqual(['main/desktop', 'main/index.ts', 'preload']);
});

test('only the model layer imports the SDKs of model servers, each in an adapter that is loaded on demand', () => {
  const adapters = [
    ...new Set(imports.filter(({ name }) => /^(openai|@anthropic-ai\/)/.test(name)).map(({ file }) => file)),
  ];
  expect(adapters.sort()).toEqual(
    ['anthropic', 'chat', 'responses'].map((name) => `main/model/protocols/${name}.ts`),
  );
  const importers = imports.filter(({ name }) => adapters.includes(name));
  expect(importers.map(({ file, onDemand }) => [file, onDemand])).toEqual(
    adapters.map(() => ['main/model/sender.ts', true]),
  );
});

test('the renderer and the shared code import nothing of Node', () => {
  expect(layersImporting(/^node:/).filter((layer) => !layer.startsWith('main/'))).toEqual([]);
});

test('memory is entered through open.ts, requests.ts, glance.ts, the public library and the types, and no other way', () => {
  const doors = /^main\/memory\/(open|requests|glance|index|(.+\/)?types)\.ts$/;
  const sideEntries = imports.filter(
    ({ layer, name }) => layer !== 'main/memory' && layerOf(name) === 'main/memory' && !doors.test(name),
  );
  expect(sideEntries).toEqual([]);
});
