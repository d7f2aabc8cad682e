import type { Import } from '../source/imports.ts';

/** What one source file defines and uses. */
export interface FileFacts {
  /** Its top-level functions. */
  functions: string[];
  /** Distinct, as `name` or `qualifier.name`. */
  calls: string[];
  imports: Import[];
}

/** A function, or with no name a module, that much of the project uses. */
export interface SharedCode {
  name?: string;
  path: string;
  /** How many other files use it. */
  users: number;
  examples: string[];
}

/** A worker surveys a project, and starts more of its own kind to share the parsing. */
export type Job =
  | { kind: 'survey'; folder: string; cacheFile: string /** Paths, each ended by a zero. */; listing: string }
  | {
      kind: 'parse';
      folder: string;
      paths: string[] /** The shared count of paths taken. */;
      cursor: Int32Array;
    };

export interface Survey {
  sharedCode: SharedCode[];
  /** The new cache, if it differs from the old. */
  cache?: Uint8Array;
}
