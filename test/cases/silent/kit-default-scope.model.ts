// check => 1
// An RGA that purges every tombstone at a cut, settled or not. It takes three edits to show.
import { defineReplicatedModel } from 'weft-testbed/kit';

function apply(d, u) {
  d.clock = Math.max(d.clock, u.id?.[0] ?? 0);
  const at = (id) => d.items.findIndex((i) => `${i.id}` === `${id}`);
  if (u.del) {
    if (at(u.del) >= 0) d.items[at(u.del)].dead = true;
    return u;
  }
  if (u.after && at(u.after) < 0) throw new Error('unknown anchor');
  let i = u.after ? at(u.after) + 1 : 0;
  while (i < d.items.length && (d.items[i].id[0] - u.id[0] || d.items[i].id[1] - u.id[1]) > 0) i++;
  d.items.splice(i, 0, { id: u.id, dead: false });
  return u;
}
const live = (d) => d.items.filter((i) => !i.dead);
export default defineReplicatedModel({
  name: 'rga',
  create: ({ peer }) => ({ peer, clock: 0, items: [] }),
  operations: (d) => [{ insert: live(d).length }, ...(live(d).length ? [{ remove: 0 }] : [])],
  edit: (d, op) =>
    apply(
      d,
      'remove' in op
        ? { del: live(d)[op.remove].id }
        : { id: [d.clock + 1, d.peer], after: live(d)[op.insert - 1]?.id ?? null },
    ),
  receive: (d, u) => void apply(d, u),
  compact(d) {
    d.items = live(d);
  },
  read: (d) => live(d).map((i) => `${i.id}`),
  size: (d) => d.items.length,
});
