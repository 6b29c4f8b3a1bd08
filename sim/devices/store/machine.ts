import { enqueueActions, setup } from 'xstate';
import { type Answer, type Bytes, STORE_CALLS, type StoreCall } from '../../actors/process/calls/calls.ts';
import { type ActorSpec, actor } from '../../model/actor.ts';
import { reply } from '../../model/effects.ts';

/** Sorted by key. */
export type Records = readonly (readonly [key: string, data: Bytes])[];

function written(records: Records, changes: readonly { key: string; data: Bytes | null }[]): [Records, Answer] {
  const byKey = new Map(records);
  for (const { key, data } of changes) {
    if (data === null) byKey.delete(key);
    else byKey.set(key, data);
  }
  return [[...byKey].sort(([first], [second]) => (first < second ? -1 : 1)), {}];
}

export function performOnStore(records: Records, call: StoreCall): [Records, Answer] {
  switch (call.call) {
    case 'get':
      return [records, { value: records.find(([key]) => key === call.key)?.[1] }];
    case 'range': {
      const { key: from, to } = call;
      const value = records.filter(([key]) => (to === undefined ? key.startsWith(from) : from <= key && key < to));
      return [records, { value }];
    }
    case 'put':
      return written(records, [call]);
    case 'delete':
      return written(records, [{ key: call.key, data: null }]);
    case 'batch':
      return written(records, call.changes);
    default:
      throw new Error(`A call on the store is one of ${STORE_CALLS.join(', ')}.`);
  }
}

/** An ordered key-value store. It has no phases, as each call is atomic and durable. */
const storeMachine = setup({
  types: {
    context: {} as { records: Records },
    events: {} as { type: 'request' } & StoreCall,
    input: {} as { records: Records },
  },
  actions: {
    answer: enqueueActions(({ context, event, enqueue }) => {
      const [records, answer] = performOnStore(context.records, event);
      enqueue.assign({ records });
      enqueue.emit(reply({ type: 'answer', ...answer }));
    }),
  },
}).createMachine({ id: 'weft-store', context: ({ input }) => input, on: { request: { actions: 'answer' } } });

/** `records` is what it holds at first, from a program's `setup`. */
export function store({ records = [] }: { records?: Records } = {}): ActorSpec {
  return actor(storeMachine, { byValue: true, input: { records } });
}
