import { fileURLToPath } from 'node:url';
import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { attempt } from '../../platform/attempt.ts';
import { loadParser } from '../../platform/tree-sitter.ts';
import { importsIn } from '../source/imports.ts';
import { familyOf, type Language, languageOf } from '../source/language.ts';
import type { FileFacts } from './types.ts';

/** Error recovery can take very long on a file that is not what its name says. */
const PARSE_LIMIT_MS = 5_000;
/** Beside the built worker. In the packaged app that is outside the archive, where `distPath` finds no package. */
const GRAMMARS = fileURLToPath(new URL('grammars', import.meta.url));
/** Read from the text where a call begins, because each question to a node is a trip into WebAssembly. */
const CALLEE =
  /(?:await )?(?:[\w$]+(?:\.|::))*?(?:([\w$]+)(?:\.|::))?([\w$]+)(?:::)?(?:<[^()]{0,200}>)? ?[(`]/y;
const IMPORT = /(?:import|from|use|pub)\b/y;
const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function)$/;

const NODES = {
  JavaScript: { call: 'call_expression', imports: ['import_statement'] },
  Python: { call: 'call', imports: ['import_statement', 'import_from_statement'] },
  Go: { call: 'call_expression', imports: ['import_declaration'] },
  Rust: { call: 'call_expression', imports: ['use_declaration'] },
};

/** Loads each grammar when it is first needed. A file that does not parse gives what could be read of it. */
export function createFactReader(): (path: string, text: string) => Promise<FileFacts | undefined> {
  const parsers = new Map<string, Parser>();

  return async (path, text) => {
    const language = languageOf(path);
    if (!language) return undefined;
    const grammar = path.endsWith('.tsx') ? 'tsx' : language.toLowerCase();
    const parser = parsers.get(grammar) ?? (await loadParser(grammar, GRAMMARS));
    parsers.set(grammar, parser);
    const deadline = performance.now() + PARSE_LIMIT_MS;
    parser.reset();
    const tree = attempt(() =>
      parser.parse(text, null, { progressCallback: () => performance.now() > deadline }),
    );
    const facts = tree ? attempt(() => factsOf(tree.rootNode, text, language)) : undefined;
    tree?.delete();
    return facts;
  };
}

function factsOf(root: Node, text: string, language: Language): FileFacts {
  const textOf = (node: Node): string => text.slice(node.startIndex, node.endIndex);
  const { call, imports } = NODES[familyOf(language)];
  // Rust keeps a file's tests at its end.
  const testsStart = language === 'Rust' ? text.search(/^#\[cfg\(test\)\]\s*mod \w+ \{/m) : -1;
  const statements: string[] = [];
  const calls = new Set<string>();
  for (const node of root.descendantsOfType([call, ...imports])) {
    if (!node || (testsStart !== -1 && node.startIndex > testsStart)) continue;
    IMPORT.lastIndex = CALLEE.lastIndex = node.startIndex;
    if (IMPORT.test(text) && node.type !== call) {
      statements.push(textOf(node));
      continue;
    }
    const [, qualifier, name] = CALLEE.exec(text) ?? [];
    if (name === 'require' && node.parent) statements.push(`const ${textOf(node.parent).slice(0, 4_000)}`);
    else if (name) calls.add(qualifier ? `${qualifier}.${name}` : name);
  }
  const imported = importsIn(statements.join('\n'), language);
  const names = new Set(imported.flatMap((each) => each.names));
  // Go and Rust reach other files without an import. Elsewhere no other call can, so the cache is spared them.
  const keepsAll = language === 'Go' || language === 'Rust' || names.has('*');
  return {
    functions: [...new Set(root.namedChildren.flatMap(functionsOf))],
    calls: [...calls].filter((each) => keepsAll || names.has(each.replace(/\..*/, ''))),
    imports: imported,
  };
}

function functionsOf(node: Node | null): string[] {
  switch (node?.type) {
    case 'export_statement':
    case 'decorated_definition':
    case 'lexical_declaration':
    case 'variable_declaration':
      return node.namedChildren.flatMap(functionsOf);
    case 'variable_declarator':
      return FUNCTION_VALUE.test(node.childForFieldName('value')?.type ?? '') ? nameOf(node) : [];
    case 'function_declaration':
    case 'generator_function_declaration':
    case 'function_definition':
    case 'function_item':
      return nameOf(node);
    case 'expression_statement':
      return (
        /^(?:module\.)?exports\.([\w$]+) = (?:async )?(?:function\b|\([^()]*\) =>)/
          .exec(node.text)
          ?.slice(1) ?? []
      );
    default:
      return [];
  }
}

function nameOf(node: Node): string[] {
  const name = node.childForFieldName('name')?.text;
  return name ? [name] : [];
}
