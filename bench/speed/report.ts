/** For each number of facts, the figures by name. */
export type Results = Map<number, Record<string, number>>;

const ROWS: [label: string, figure: string][] = [
  ['Durable save: Tacit', 'save Tacit'],
  ['Durable save: SQLite FTS5', 'save FTS5'],
  ['Durable save: MCP memory server', 'save MCP server'],
  ['Warm keyword recall: Tacit', 'search Tacit'],
  ['Warm keyword recall: MiniSearch', 'search MiniSearch'],
  ['Warm keyword recall: SQLite FTS5', 'search FTS5'],
  ['Warm keyword recall: MCP memory server', 'search MCP server'],
  ['Warm recall with meaning', 'searchWithMeaning'],
  ['Embedding one fact, in the background', 'embedOneFact'],
  ['Open and first recall in a new process', 'open'],
  ['Reading every file synchronously', 'read'],
  ["Memory's part of a chat's first request", 'prompt'],
  ['Longest stall: open without a cache, index, close', 'stall'],
  ['Longest stall: indexing by meaning', 'stallWithMeaning'],
  ['Memory held, the facts included (MB)', 'held'],
];

export function figuresTable(results: Results): string {
  const sizes = [...results.keys()].map((size) => `${size.toLocaleString('en')} facts`);
  const rows = ROWS.map(([label, name]) => [
    label,
    ...[...results.values()].map((figures) => shown(figures[name])),
  ]);
  return table(['Milliseconds', ...sizes], rows);
}

export function targetsTable(results: Results): string {
  const at = (size: number, name: string): number => results.get(size)?.[name] ?? Number.NaN;
  const figure = (name: string): number => at(10_000, name);
  const growth = (name: string): number => at(100_000, name) / figure(name);
  const fastestPeer = Math.min(
    ...['MiniSearch', 'FTS5', 'MCP server'].map((peer) => figure(`search ${peer}`)),
  );
  const targets: [what: string, measured: number, limit: number, unit: string][] = [
    ["Durable save, against FTS5's", figure('save Tacit') / figure('save FTS5'), 3, '×'],
    ['Durable save, against our own at 1,000', figure('save Tacit') / at(1_000, 'save Tacit'), 1.5, '×'],
    ['Warm keyword recall, against the fastest peer', figure('search Tacit') / fastestPeer, 1, '×'],
    ['Warm recall with meaning', figure('searchWithMeaning'), 30, ' ms'],
    ['Open and first recall, against reading every file', figure('open') / figure('read'), 3, '×'],
    ['The same, in the worst round', figure('worstOpenRatio'), 3, '×'],
    ['Time added before a request', figure('prompt'), 10, ' ms'],
    ['Longest stall', Math.max(figure('stall'), figure('stallWithMeaning') || 0), 50, ' ms'],
    ['Memory held', figure('held'), 100, ' MB'],
    ['Growth to 100,000: warm recall', growth('search Tacit'), 10, '×'],
    ['Growth to 100,000: open and first recall', growth('open'), 10, '×'],
    ['Growth to 100,000: memory held', growth('held'), 10, '×'],
  ];
  const rows = targets.map(([what, measured, limit, unit]) =>
    Number.isNaN(measured)
      ? [what, limit + unit, '', 'not measured']
      : [what, limit + unit, shown(measured) + unit, measured <= limit ? 'yes' : '**no**'],
  );
  return table(['Target at 10,000 facts', 'At most', 'Measured', 'Holds'], rows);
}

function shown(value: number | undefined): string {
  return value?.toLocaleString('en', { maximumSignificantDigits: value < 10 ? 2 : 3 }) ?? '';
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
