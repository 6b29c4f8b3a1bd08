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
    const served = (duty) =>
      component.some(({ edges }) => {
        const steps = edges.filter((edge) => edge.duty === duty);
        return steps.length === 0 || steps.some(({ to }) => component.includes(to));
      });
    return node.edges.every(({ role, duty }) => role !== 'progress' || served(duty));
  });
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
  const stuck = ({ world, edges }) =>
    edges.every(({ role }) => role === 'fault') && Object.values(world.actors).some(isWaiting);
  let broken: boolean;
  if (kind !== 'always') broken = hasFairRunWithoutGoal(graph, property);
  else if (condition.signal) broken = signals.has(condition.signal);
  else if (condition.scope === 'deadlock') broken = nodes.some(stuck);
  else broken = nodes.some(({ world }) => !passes(condition, system.inspect(world)));
  return broken ? 'violated' : 'holds';
}
