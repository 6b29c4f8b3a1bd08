// check => 1
// load() loses everything. Only a restart calls it.
import { defineReplicatedModel } from 'weft-testbed/kit';
export default defineReplicatedModel({
  name: 'counter',
  create: () => ({ n: 0 }),
  operations: () => [1],
  edit(d, by) {
    d.n += by;
    return by;
  },
  receive(d, by) {
    d.n += by;
  },
  read: (d) => d.n,
  save: (d) => d.n,
  load: () => ({ n: 0 }),
});
