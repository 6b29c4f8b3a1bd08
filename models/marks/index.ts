export { guardedPair } from './compaction/guards.ts';
export { markAnchors, reanchor } from './compaction/rules.ts';
export { defineMarksModel } from './define.ts';
export type { Document, Edit, Mark } from './document/document.ts';
