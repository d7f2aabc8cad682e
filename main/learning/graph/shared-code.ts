import { posix } from 'node:path';
import { isPlainName, isPlainPath } from '../miners/rule-words.ts';
import { familyOf, languageOf } from '../source/language.ts';
import { moduleOf, type Resolver } from './resolver.ts';
import type { FileFacts, SharedCode } from './types.ts';

const MAX_FUNCTIONS = 5;
const MAX_MODULES = 3;
/** More from one file would be one piece of advice several times over. */
const MAX_FROM_ONE_MODULE = 2;
const MIN_USERS = 3;
/** "Everywhere" is this share of the project's files, or this many. */
const EVERYWHERE = { share: 0.1, files: 25 };

/** Names that say nothing of what they do, or that nobody would write a second time. */
const GENERIC_NAME =
  /^(_.*|.{1,2}|new|get|set|add|run|map|has|len|str|main|init|setup|start|stop|open|close|read|write|load|save|call|apply|create|make|build|update|delete|remove|filter|reduce|find|next|from|into|default|handle|handler|process|execute|register|test|expect|describe|mock|string|error|(new|test|mock|fake|stub)([A-Z_].*))$/;
/** Entry files stand for a whole package, and types and constants are not something to reinvent. */
const GENERIC_MODULE =
  /(^|\/)(lib\.rs|main\.\w+|(types?|typings?|interfaces?|constants?|consts?|prelude)(\.\w+|\/(index|__init__|mod)\.\w+)?)$|^(src\/)?(index\.\w+|__init__\.py|\.)$/;

type Users = Map<string, Set<string>>;

interface Used {
  path: string;
  users: Set<string>;
}

interface Definition extends Used {
  name: string;
  /** No other file defines the name. */
  isOnly: boolean;
}

/** The few functions and modules that the most files use. */
export function findSharedCode(files: ReadonlyMap<string, FileFacts>, resolve: Resolver): SharedCode[] {
  const definitions = definitionsIn(files);
  const importers: Users = new Map();
  for (const [path, facts] of files) {
    const { bound, modules } = bindingsOf(path, facts, resolve);
    for (const module of modules) if (module !== moduleOf(path)) addUser(importers, module, path);
    const known = definitions.get(familyAt(path));
    for (const call of facts.calls) {
      const dot = call.indexOf('.');
      const [name, qualifier] = [call.slice(dot + 1), dot === -1 ? undefined : call.slice(0, dot)];
      const home = known?.get(name);
      if (!home?.isOnly || home.path === path) continue;
      if (reaches({ path, name, qualifier, bound }, moduleOf(home.path))) home.users.add(path);
    }
  }

  const functions: SharedCode[] = [];
  for (const used of mostUsed([...definitions.values()].flatMap((known) => [...known.values()]))) {
    if (functions.length === MAX_FUNCTIONS) break;
    const { name, path } = used;
    const siblings = functions.filter((code) => moduleOf(code.path) === moduleOf(path));
    const isFit = isPlainName(name) && isPlainPath(path) && !isGeneric(name, path);
    if (isFit && siblings.length < MAX_FROM_ONE_MODULE) functions.push({ name, ...sharedCodeOf(used) });
  }
  const modules = mostUsed([...importers].map(([path, users]) => ({ path, users })))
    .filter(({ users }) => users.size >= Math.min(EVERYWHERE.files, files.size * EVERYWHERE.share))
    .filter(
      ({ path }) => isPlainPath(path) && !GENERIC_MODULE.test(path) && (files.has(path) || !languageOf(path)),
    )
    .filter(
      ({ path, users }) =>
        !functions.some((code) => moduleOf(code.path) === path && code.users >= users.size),
    );
  return [...functions, ...modules.slice(0, MAX_MODULES).map(sharedCodeOf)];
}

/** By family of languages, then by name. */
function definitionsIn(files: ReadonlyMap<string, FileFacts>): Map<string, Map<string, Definition>> {
  const families = new Map<string, Map<string, Definition>>();
  for (const [path, { functions }] of files) {
    const family = familyAt(path);
    const known = families.get(family) ?? new Map<string, Definition>();
    families.set(family, known);
    for (const name of functions) known.set(name, { name, path, isOnly: !known.has(name), users: new Set() });
  }
  return families;
}

function familyAt(path: string): string {
  return familyOf(languageOf(path) ?? 'JavaScript');
}

/** Go marks what it exports with a capital. */
function isGeneric(name: string, path: string): boolean {
  return GENERIC_NAME.test(path.endsWith('.go') ? name.charAt(0).toLowerCase() + name.slice(1) : name);
}

/** The names that a file takes from the project's own modules, and those modules. */
function bindingsOf(
  path: string,
  { imports }: FileFacts,
  resolve: Resolver,
): { bound: Users; modules: Set<string> } {
  const bound: Users = new Map();
  const modules = new Set<string>();
  const separator = path.endsWith('.py') ? '.' : path.endsWith('.rs') ? '::' : undefined;
  for (const { from, names } of imports) {
    const module = resolve(path, from);
    for (const name of names) {
      // In Python and Rust the imported name may itself be a module.
      const target =
        (separator && resolve(path, from.endsWith('.') ? from + name : from + separator + name)) ?? module;
      if (!target) continue;
      addUser(bound, name, target);
      modules.add(target);
    }
  }
  return { bound, modules };
}

/** A call counts only through an import of the project's own, so a method or a library's namesake never does. */
function reaches(
  call: { path: string; name: string; qualifier?: string; bound: Users },
  home: string,
): boolean {
  const { path, name, qualifier, bound } = call;
  const leadsHome = (module: string): boolean =>
    module === home ||
    (/\/(index|__init__|mod|lib)\.\w+$/.test(`/${module}`) &&
      `./${home}`.includes(`${posix.dirname(module)}/`));
  if (qualifier === undefined) {
    return bound.has(name) || moduleOf(path) === home || [...(bound.get('*') ?? [])].some(leadsHome);
  }
  // Rust needs no import to write `crate::money::round(…)`.
  const isRustPath =
    path.endsWith('.rs') &&
    [`/${qualifier}.rs`, `/${qualifier}/mod.rs`].some((end) => `/${home}`.endsWith(end));
  return isRustPath || [...(bound.get(qualifier) ?? [])].some(leadsHome);
}

function addUser(users: Users, key: string, user: string): void {
  users.set(key, (users.get(key) ?? new Set<string>()).add(user));
}

/** Those with the same count keep the order of their files, so that the same code always gives the same list. */
function mostUsed<T extends Used>(all: T[]): T[] {
  return all.filter(({ users }) => users.size >= MIN_USERS).sort((a, b) => b.users.size - a.users.size);
}

function sharedCodeOf({ path, users }: Used): SharedCode {
  return { path, users: users.size, examples: [...users].slice(0, 20).filter(isPlainPath).slice(0, 3) };
}
