export type { Adapter, Data, DataEdit, Edit, Span } from './adapters/adapter.ts';
export { defineLibraryModel } from './define.ts';
