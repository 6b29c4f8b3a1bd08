// check => 1
// A counter that waits for a sequence number which never comes: it counts its own edits among its peer's.
import { defineReplicatedModel } from 'weft-testbed/kit';

export default defineReplicatedModel({
  name: 'counter',
  create: () => ({ count: 0 }),
  operations: () => ['add'],
  edit: (counter) => ({ seq: ++counter.count }),
  receive(counter, { seq }) {
    if (seq !== counter.count + 1) throw new RangeError('Out of order');
    counter.count = seq;
  },
  mayReject: (error) => error instanceof RangeError,
  read: ({ count }) => count,
});
