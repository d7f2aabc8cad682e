// Adds to a JSON file and takes out again, touching no other byte. jsonc-parser's own `modify` reformats the
// lines around an edit, so only its parser is used.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';

/** Comments are allowed. Throws if the text is not one JSON object. */
export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors);
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`it is not valid JSON (${printParseErrorCode(first.error)} on line ${line})`);
  }
  if (tree?.type !== 'object') throw new Error('it is not a JSON object');
  return tree;
}

const endOf = (node: Node): number => node.offset + node.length;

/** Of two keys with one name the agent reads the last, and an edit would go to the first. */
function onlyNodeAt(node: Node | undefined, [key, ...rest]: string[]): Node | undefined {
  if (!node || key === undefined) return node;
  const named =
    node.type === 'object' ? node.children?.filter(({ children }) => children?.[0]?.value === key) : [];
  if (named?.[1]) throw new Error(`it has "${key}" twice`);
  return onlyNodeAt(named?.[0]?.children?.[1], rest);
}

/** Appends to the list at `path` or, with `key`, to the object there. What is missing of the path is made. */
export function append(text: string, path: string[], value: unknown, key?: string): string {
  const parent = onlyNodeAt(treeOf(text), path);
  if (!parent) return append(text, path.slice(0, -1), key ? { [key]: value } : [value], path.at(-1));
  if (parent.type !== (key ? 'object' : 'array'))
    throw new Error(`its "${path.join('.')}" is not ${key ? 'an object' : 'a list'}`);

  const last = parent.children?.at(-1);
  const isOneLine = last && !text.slice(parent.offset, endOf(parent)).includes('\n');
  const step = isOneLine ? '' : (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
  const newLine = isOneLine ? '' : `${text.includes('\r\n') ? '\r\n' : '\n'}${step.repeat(path.length)}`;
  const entry = `\n${key ? `${JSON.stringify(key)}: ` : ''}${JSON.stringify(value, null, step)}`;
  // After any comment that follows the last entry, so that the comment stays beside it.
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const head = last ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}` : text.slice(0, at);
  const tail = last ? text.slice(at) : newLine + text.slice(endOf(parent) - 1);
  return head + entry.replaceAll('\n', newLine + step) + tail;
}

/** Takes a value out of its list or object, with its comma and the space before it. */
export function remove(text: string, value: Node): string {
  const entry = value.parent?.type === 'property' ? value.parent : value;
  const siblings = entry.parent?.children ?? [];
  const start = text.slice(0, entry.offset).trimEnd().length;
  const cut = (from: string): string => from.slice(0, start) + from.slice(endOf(entry));
  if (siblings.length === 1) return cut(text);

  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(siblings.at(-1) === entry ? (siblings.at(-2) ?? entry) : entry));
  scanner.scan();
  const comma = scanner.getTokenOffset();
  const withoutComma = (from: string): string => from.slice(0, comma) + from.slice(comma + 1);
  return comma < start ? withoutComma(cut(text)) : cut(withoutComma(text));
}

/** The text of those of these objects and lists that are there and empty. */
export function emptiesAt(text: string, paths: string[][]): Record<string, string> {
  const tree = treeOf(text);
  return Object.fromEntries(
    paths.flatMap((path) => {
      const node = findNodeAtLocation(tree, path);
      return node?.children?.length === 0 ? [[path.join('.'), text.slice(node.offset, endOf(node))]] : [];
    }),
  );
}

/** Gives each of these that is empty the text that it had, or takes it out if it had none. List inner ones first. */
export function restoreEmpties(
  text: string,
  paths: string[][],
  empties: Record<string, string> = {},
): string {
  return paths.reduce((current, path) => {
    const node = findNodeAtLocation(treeOf(current), path);
    if (node?.children?.length !== 0) return current;
    const earlier = empties[path.join('.')];
    const hasComment = current.slice(node.offset + 1, endOf(node) - 1).trim() !== '';
    if (earlier) return current.slice(0, node.offset) + earlier + current.slice(endOf(node));
    return node.parent && !hasComment ? remove(current, node) : current;
  }, text);
}
