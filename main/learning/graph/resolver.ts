import { readFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { attempt } from '../../platform/attempt.ts';
import { familyOf, languageOf } from '../source/language.ts';
import { goModuleIn } from '../source/libraries.ts';

/** The project's own module that an import in a file names: a file, or in Go a folder. */
export type Resolver = (file: string, from: string) => string | undefined;

const ENTRY_FILE = /(^|\/)(index|__init__|mod|lib|main)$/;

export function moduleOf(path: string): string {
  return path.endsWith('.go') ? posix.dirname(path) : path;
}

/** Goes by each language's usual layout, and reads no build configuration but go.mod. */
export function createResolver(folder: string, paths: readonly string[]): Resolver {
  const inFamily = (family: string): string[] =>
    paths.filter((path) => {
      const language = languageOf(path);
      return language && familyOf(language) === family;
    });
  const resolvers = {
    JavaScript: scriptResolver(byStem(inFamily('JavaScript'))),
    Python: pythonResolver(byStem(inFamily('Python')), basename(folder)),
    Go: goResolver(folder, paths),
    Rust: rustResolver(byStem(inFamily('Rust'))),
  };
  const known = new Map<string, string | undefined>();
  return (file, from) => {
    const language = languageOf(file);
    // Files in one folder mostly import the same things. Only in Rust does the file itself matter.
    const key = `${language} ${language === 'Rust' ? file : file.slice(0, file.lastIndexOf('/') + 1)} ${from}`;
    if (!known.has(key)) known.set(key, language && resolvers[familyOf(language)](file, from));
    return known.get(key);
  };
}

/** Each file under its path without the extension, and an entry file also under its folder. */
function byStem(paths: string[]): Map<string, string> {
  const stems = paths.map((path): [string, string] => [path.replace(/\.\w+$/, ''), path]);
  const folders = stems
    .filter(([stem]) => ENTRY_FILE.test(stem))
    .map(([stem, path]): [string, string] => [posix.dirname(stem), path]);
  return new Map([...folders.reverse(), ...stems]);
}

/** Tries the file's folder and each one above it, with and without `src`. */
function searchUp(
  files: Map<string, string>,
  file: string,
  name: string,
  isRoot = (_: string): boolean => true,
): string | undefined {
  for (let dir = posix.dirname(file); ; dir = posix.dirname(dir)) {
    const prefix = dir === '.' ? '' : `${dir}/`;
    const found = isRoot(prefix)
      ? (files.get(prefix + name) ?? files.get(`${prefix}src/${name}`))
      : undefined;
    if (found || dir === '.') return found;
  }
}

function scriptResolver(files: Map<string, string>): Resolver {
  return (file, from) => {
    const name = from.replace(/\.[cm]?[jt]sx?$|\/$/, '');
    if (name.startsWith('.')) return files.get(posix.join(posix.dirname(file), name));
    const [, aliased] = /^(?:[@~#$]\/|[~#$])(.+)/.exec(name) ?? [];
    if (aliased) return searchUp(files, file, aliased);
    const [, member] = /^@[^/]+\/(.+)/.exec(name) ?? [];
    if (member) return files.get(`packages/${member}/src`) ?? files.get(`packages/${member}`);
    return name.includes('/') ? searchUp(files, file, name) : undefined;
  };
}

function pythonResolver(files: Map<string, string>, folderName: string): Resolver {
  return (file, from) => {
    const dots = /^\.*/.exec(from)?.[0].length ?? 0;
    const name = from.slice(dots).replaceAll('.', '/');
    if (dots > 0) return files.get(posix.join(posix.dirname(file), '../'.repeat(dots - 1), name, '.'));
    // Inside a package, `import json` is never the json.py beside it.
    const found = searchUp(files, file, name, (prefix) => !files.has(`${prefix}__init__`));
    const isRootPackage = files.has('__init__') && `${name}/`.startsWith(`${folderName}/`);
    return found ?? (isRootPackage ? files.get(name.slice(folderName.length + 1) || '.') : undefined);
  };
}

function goResolver(folder: string, paths: readonly string[]): Resolver {
  const packages = new Set(paths.filter((path) => path.endsWith('.go')).map(moduleOf));
  const modules = paths
    .filter((path) => posix.basename(path) === 'go.mod')
    .map((path) => ({
      dir: posix.dirname(path),
      name: goModuleIn(attempt(() => readFileSync(join(folder, path), 'utf8')) ?? '') ?? '',
    }))
    .sort((a, b) => b.name.length - a.name.length);
  return (_, from) => {
    const module = modules.find(({ name }) => `${from}/`.startsWith(`${name}/`));
    // With no go.mod in sight, a package is known by the end of its import path.
    const tail = (): string | undefined =>
      from
        .split('/')
        .map((_part, index, parts) => parts.slice(index + 1).join('/'))
        .find((each) => packages.has(each));
    const dir = module
      ? posix.join(module.dir, from.slice(module.name.length))
      : modules.length === 0
        ? tail()
        : undefined;
    return dir !== undefined && packages.has(dir) ? dir : undefined;
  };
}

function rustResolver(files: Map<string, string>): Resolver {
  return (file, from) => {
    const [first = '', ...rest] = from.split('::');
    const own = file.replace(/\.rs$/, '').replace(ENTRY_FILE, '');
    const inside = rest.map((part) => (part === 'super' ? '..' : part));
    const crate = first.replaceAll('_', '-');
    const bases: Record<string, string[]> = {
      crate: [/^(.*\/)?src(?=\/)/.exec(file)?.[0] ?? '.'],
      self: [own],
      super: [posix.dirname(own)],
    };
    const tried = Object.hasOwn(bases, first)
      ? bases[first]
      : [posix.join(own, first), `${crate}/src`, `crates/${crate}/src`, `crates/${first}/src`];
    return tried?.map((base) => files.get(posix.join(base, ...inside))).find(Boolean);
  };
}
