import { familyOf, type Language } from './language.ts';

export interface Import {
  /** As written: `./money.ts`, `shop.money`, `crate::money`. */
  from: string;
  /** The names that it brings into the file. `*` stands for all of the module's. */
  names: string[];
}

const SCRIPT_IMPORT = /^[ \t]*import\s+(?!type\s)(?:([\w$\s,{}*]{1,4000}?)\bfrom\s*)?['"]([^'"\n]+)['"]/gm;
const SCRIPT_REQUIRE =
  /\b(?:const|let|var|import)\s+([\w$]+|\{[^{}]{0,4000}\})\s*=\s*require\(\s*['"]([^'"\n]+)['"]/g;
const PYTHON_FROM = /^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^()]*\)|(?:.*\\\r?\n)*.+)/gm;
const PYTHON_IMPORT = /^[ \t]*import[ \t]+([\w., \t]+)/gm;
const GO_IMPORT = /^import\s*(\([^()]*\)|.+)/gm;
const GO_SPEC = /^[ \t(]*([\w.]+)?[ \t]*"([^"\n]+)"/gm;
const RUST_USE = /^[ \t]*(?:pub(?:\([^()]*\))?\s+)?use\s+([\w\s:,{}*]{1,4000});/gm;

/** Reads import statements. Given a whole file it may also take one from a comment or a string. */
export function importsIn(text: string, language: Language): Import[] {
  const matches = (pattern: RegExp, within = text): string[][] => [...within.matchAll(pattern)];
  switch (familyOf(language)) {
    case 'JavaScript':
      return [...matches(SCRIPT_IMPORT), ...matches(SCRIPT_REQUIRE)].map(([, names = '', from = '']) => ({
        from,
        names: boundNames(names),
      }));
    case 'Python':
      return [
        ...matches(PYTHON_FROM).map(([, from = '', names = '']) => ({
          from,
          names: boundNames(names.replace(/#.*/g, '')),
        })),
        ...matches(PYTHON_IMPORT)
          .flatMap(([, list = '']) => list.split(','))
          .map((item) => ({ from: item.trim().split(/\s/)[0] ?? '', names: boundNames(item) })),
      ];
    case 'Go':
      return matches(GO_IMPORT)
        .flatMap(([, specs]) => matches(GO_SPEC, specs))
        .map(([, alias, from = '']) => ({
          from,
          names: alias === '.' ? ['*'] : boundNames(alias ?? from.replace(/\/v\d+$/, '')),
        }));
    case 'Rust':
      return matches(RUST_USE).flatMap(([, tree = '']) => rustImports(tree));
  }
}

/** The last word of each item is what it binds: `a`, `a as b`, `a: b`, `* as b`. */
function boundNames(list: string): string[] {
  return list.split(',').flatMap((item) => item.match(/[\w$]+|\*/g)?.at(-1) ?? []);
}

/** Flattens `a::{b, c::{self, d as e}}`. */
function rustImports(tree: string): Import[] {
  const imports: Import[] = [];
  const prefixes = [''];
  for (const [, item = '', mark] of `${tree},`.matchAll(/([^{},]*)([{},])/g)) {
    const [path = '', alias] = item.trim().split(/\s+as\s+/);
    const full = `${prefixes.at(-1) ?? ''}${path}`;
    if (mark === '{') prefixes.push(full);
    else if (path !== '') {
      const parts = full
        .replace(/::self$/, '')
        .split('::')
        .filter(Boolean);
      const from = parts.slice(0, Math.max(1, parts.length - 1)).join('::');
      imports.push({ from, names: [alias ?? parts.at(-1) ?? ''] });
    }
    if (mark === '}') prefixes.pop();
  }
  return imports;
}
