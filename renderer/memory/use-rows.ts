import { useState } from 'react';
import type { MemoryRow } from '../../shared/memory.ts';
import { useMemoryRevision } from '../app/app-store.ts';
import { request, useQuery } from '../app/request.ts';
import { usePage } from './page-store.ts';

const PAGE = 40;
/** Small enough that taking one answer across IPC is never a long task. */
const BULK_PAGE = 500;

export interface Rows {
  /** Absent until the first answer. */
  total?: number;
  /** Those around the part in view. */
  loaded: MemoryRow[];
  at(index: number): MemoryRow | undefined;
  /** Says which row is the first in view. */
  lookAt(index: number): void;
  /** Fetches the rows from `start` up to `end`, in view or not. */
  slice(start: number, end: number): Promise<MemoryRow[]>;
  error?: string;
  reload(): void;
}

/** A moving window on the rows that match the page's filter, so that 100,000 cost what 100 do. */
export function useRows(): Rows {
  const { projectId, filter } = usePage();
  const [offset, setOffset] = useState(0);
  const matching = { projectId, ...filter, query: filter.query.trim() };
  const { data, answers, error, reload } = useQuery(
    'memory.rows',
    { ...matching, offset, limit: 3 * PAGE },
    useMemoryRevision(),
  );

  return {
    total: data?.total,
    loaded: data?.rows ?? [],
    at: (index) => data?.rows[index - (answers?.offset ?? 0)],
    lookAt: (index) => setOffset(Math.max(0, Math.floor(index / PAGE) - 1) * PAGE),
    async slice(start, end) {
      const rows: MemoryRow[] = [];
      for (let from = start; from < end; from += BULK_PAGE) {
        const page = await request('memory.rows', {
          ...matching,
          offset: from,
          limit: Math.min(BULK_PAGE, end - from),
        });
        rows.push(...page.rows);
        if (from + BULK_PAGE >= page.total) break;
      }
      return rows;
    },
    error,
    reload,
  };
}
