export type { Adapter, Edit, Span } from './adapter.ts';
export { defineLibraryModel } from './define.ts';
