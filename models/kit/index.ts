export type { ReplicatedType } from './objects/adapter.ts';
export { defineReplicatedModel, readsIn } from './objects/define.ts';
