export { exportTo } from './export.ts';
export { findImports } from './find.ts';
export { importFrom } from './import.ts';
export type { ImportTarget } from './types.ts';
