// Imported on demand in place of the library. That is CommonJS, so a bundle's chunk of it has no named exports.
export { parseDocument } from 'yaml';
