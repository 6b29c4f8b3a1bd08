// check => 1
// A set whose save leaves out the counter behind its tags. It reads right after a restart, until it makes a tag again.
import { defineReplicatedModel } from 'weft-testbed/kit';

function apply(set, update) {
  if (update.add && !set.dead.has(update.add)) set.tags.add(update.add);
  for (const tag of update.remove ?? []) {
    set.tags.delete(tag);
    set.dead.add(tag);
  }
  return update;
}

export default defineReplicatedModel({
  name: 'or-set',
  create: ({ peer }) => ({ peer, made: 0, tags: new Set(), dead: new Set() }),
  operations: () => ['add', 'remove'],
  edit: (set, op) => apply(set, op === 'add' ? { add: `${set.peer}:${++set.made}` } : { remove: [...set.tags] }),
  receive: (set, update) => void apply(set, update),
  read: ({ tags }) => tags.size > 0,
  save: ({ tags, dead }) => ({ tags, dead }),
  load: (saved, { peer }) => ({ ...saved, peer, made: 0 }),
});
