// What each kind of property means, written straight from its definition, on the graph of a naive search.

function passes(condition, state) {
  if (condition.scope === 'system') return condition.test(state) === true;
  const actors = state.all(condition.machine);
  if (condition.scope === 'each') return actors.every((one) => condition.test(one) === true);
  if (condition.scope === 'some') return actors.some((one) => condition.test(one) === true);
  return actors.every((one) => actors.every((other) => one === other || condition.test(one, other) === true));
}

function isWaiting(snapshot) {
  const canFinish = Object.values(snapshot.machine.states).some(({ type }) => type === 'final');
  return snapshot.status === 'active' && (snapshot.hasTag('waiting') || (canFinish && !snapshot.hasTag('idle')));
}

function reachable(starts, allowed) {
  const found = new Set(starts);
  for (const node of found) for (const { to } of node.edges) if (allowed.has(to)) found.add(to);
  return found;
}

function hasFairRunWithoutGoal({ system, nodes }, { trigger, goal }) {
  const unmet = new Set(nodes.filter(({ world }) => !passes(goal, system.inspect(world))));
  const owed = [...unmet].filter((node) => (trigger ? passes(trigger, system.inspect(node.world)) : node === nodes[0]));
  const reach = new Map([...reachable(owed, unmet)].map((node) => [node, reachable([node], unmet)]));
  return [...reach].some(([node, ahead]) => {
    const component = [...ahead].filter((other) => reach.get(other).has(node));
    const served = (fairness) =>
      component.some((member) => {
        const enabled = member.edges.some(
          (edge) => edge.fairness === fairness && edge.role === 'progress' && edge.to !== member,
        );
        const serving = member.edges.filter((edge) => edge.fairness === fairness || edge.ends.includes(fairness));
        return !enabled || serving.some(({ to }) => component.includes(to));
      });
    return node.edges.every(({ role, fairness }) => role !== 'progress' || served(fairness));
  });
}

/** Whether every waiting actor would move on in some run without budgets. */
function waitsForBudget(system, start) {
  const own = (world, id) => {
    const pending = (list) => list.filter(({ actor }) => actor === id);
    return system.key({
      actors: { id: world.actors[id] },
      mail: [],
      heard: [],
      down: [],
      timers: pending(world.timers),
      invokes: pending(world.invokes),
    });
  };
  let waiting = system.ids.filter((id) => isWaiting(start.actors[id]));
  const worlds = new Map([[system.key(start), start]]);
  for (const world of worlds.values()) {
    waiting = waiting.filter((id) => own(world, id) === own(start, id));
    if (waiting.length === 0) return true;
    for (const { role, next } of system.successors(world, true))
      if (role !== 'fault') worlds.set(system.key(next), next);
  }
  return false;
}

export function naiveVerdict(graph, property) {
  const { system, nodes, signals } = graph;
  const { kind, condition } = property;
  if (kind === 'sometimes') {
    const witnessed = condition.signal
      ? signals.has(condition.signal)
      : nodes.some(({ world }) => passes(condition, system.inspect(world)));
    return witnessed ? 'holds' : 'inconclusive';
  }
  const stuck = (node) => {
    const ahead = new Set([node]);
    if (!Object.values(node.world.actors).some(isWaiting)) return false;
    for (const { edges, world } of ahead) {
      if (system.key(world, false) !== system.key(node.world, false)) return false;
      for (const { role, to } of edges) if (role !== 'fault') ahead.add(to);
    }
    return !waitsForBudget(system, node.world);
  };
  let broken: boolean;
  if (kind !== 'always') broken = hasFairRunWithoutGoal(graph, property);
  else if (condition.signal) broken = signals.has(condition.signal);
  else if (condition.scope === 'deadlock') broken = nodes.some(stuck);
  else broken = nodes.some(({ world }) => !passes(condition, system.inspect(world)));
  return broken ? 'violated' : 'holds';
}
