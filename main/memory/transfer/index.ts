export { exportTo } from './export.ts';
export { importFrom } from './import.ts';
export { findImports } from './other-tools.ts';
