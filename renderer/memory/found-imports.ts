import type { ImportFormat, ImportReport } from '../../shared/memory.ts';
import { useQuery } from '../app/request.ts';
import { count } from '../ui/format.ts';

export const FORMATS: Record<ImportFormat, string> = {
  'claude-code': 'Claude Code',
  cursor: 'Cursor',
  koda: 'koda',
  a3s: 'a3s',
  'mcp-memory': 'MCP memory server',
  list: 'Plain list',
  tacit: 'Tacit export',
};

function newIn({ added, candidates }: ImportReport): number {
  return added.length + candidates.length;
}

/** A sentence on what other tools hold for this project that is not here yet, if they hold anything. */
export function useFoundImports(projectId: string, asks: boolean): string | undefined {
  const found = useQuery('memory.importOffers', asks ? { projectId, pick: false } : null);
  // The only list that is found unasked is CLAUDE.md, which the agent reads where it is.
  const offers = found.data?.filter(({ format, preview }) => format !== 'list' && newIn(preview) > 0) ?? [];
  if (offers.length === 0) return undefined;

  const total = offers.reduce((sum, { preview }) => sum + newIn(preview), 0);
  const tools = [...new Set(offers.map(({ format }) => FORMATS[format]))].join(', ');
  return `Found ${count(total, 'memory', 'memories')} for this project to import (${tools}).`;
}
