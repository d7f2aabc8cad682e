import type { ImportFormat, ImportReport, MemoryScope } from '../../../shared/memory.ts';
import type { Collection, NewMemory } from '../store/collection.ts';
import type { Counts } from '../work-log/log-file.ts';
import type { WorkLog } from '../work-log/work-log.ts';

export interface ImportOptions {
  /** Reports what would happen, and writes nothing. */
  dryRun: boolean;
  onProgress?: (done: number, total: number) => void;
}

export interface ExportOptions {
  format: 'json' | 'markdown';
  /** Personal memories go along only when asked for. */
  personal: boolean;
}

export interface Transfer {
  findImports(env: NodeJS.ProcessEnv, home: string): Promise<{ path: string }[]>;
  importFrom(path: string, options: ImportOptions): Promise<ImportReport & { format: ImportFormat }>;
  exportTo(file: string, options: ExportOptions): Promise<{ file: string; count: number }>;
}

/** All that one project knows: where an import goes, and what an export is made of. */
export interface ImportTarget {
  collections: Record<MemoryScope, Collection>;
  workLog: WorkLog;
  rules: {
    texts(): Promise<string[]>;
    /** Resolves to the texts that were new. */
    addCandidates(texts: string[], options: { dryRun: boolean }): Promise<string[]>;
  };
}

export interface IncomingFact extends Omit<NewMemory, 'source'> {
  /** Where it is in the source, such as "memory.md, line 4". Reports name it by this, never by its text. */
  record: string;
  scope?: MemoryScope;
  /** It was one memory or one file at its source, so it stays whole also past the length of a typed memory. */
  mayBeLong?: boolean;
}

export interface ExportContents {
  memories: Omit<IncomingFact, 'record' | 'mayBeLong'>[];
  workLog: Counts[];
  rules: string[];
}

/** What a source holds, before anything is checked against the target. */
export interface Source {
  format: ImportFormat;
  facts: IncomingFact[];
  rules: { record: string; text: string }[];
  workLog: Counts[];
  skipped: ImportReport['skipped'];
  warnings?: string[];
}
