// check => 1
// A tree that forgets every deleted node at a cut, and throws nothing: a child that comes late is shown at the root.
import { defineReplicatedModel } from 'weft-testbed/kit';

function apply(tree, update) {
  if (update.remove) {
    if (tree.nodes[update.remove]) tree.nodes[update.remove].dead = true;
  } else tree.nodes[update.id] = { parent: update.parent, dead: false };
  return update;
}

const isShown = (tree, id) => !tree.nodes[id] || (!tree.nodes[id].dead && isShown(tree, tree.nodes[id].parent));
const shown = (tree) =>
  Object.keys(tree.nodes)
    .filter((id) => isShown(tree, id))
    .sort();

export default defineReplicatedModel({
  name: 'tree',
  create: ({ peer }) => ({ peer, made: 0, nodes: {} }),
  operations: (tree) => [{ parent: 'root' }, ...shown(tree).flatMap((id) => [{ parent: id }, { remove: id }])],
  edit: (tree, op) => apply(tree, 'remove' in op ? op : { ...op, id: `${tree.peer}:${++tree.made}` }),
  receive: (tree, update) => void apply(tree, update),
  compact(tree) {
    tree.nodes = Object.fromEntries(shown(tree).map((id) => [id, tree.nodes[id]]));
  },
  read: shown,
  size: (tree) => Object.keys(tree.nodes).length,
});
