export type { Adapter, Edit, Span } from './adapters/adapter.ts';
export { defineLibraryModel } from './define.ts';
