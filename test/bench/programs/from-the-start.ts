import { Histories } from '../../../sim/actors/process/histories.ts';
import { Instance } from '../../../sim/actors/process/sandbox/instance.ts';
import { trusted } from '../../../sim/api.ts';

/**
 * Does a job as the plainest design would: a process's code runs again from its start whenever the answer to one of its
 * system calls misses the kernel's memo. The model must keep no live instances, which covers the answers that the code
 * sees. The others, such as the `open` within a `readFile`, are charged here, once each.
 */
export async function runningAgainAtEachMiss(model, code, job) {
  const { launched } = Histories.prototype;
  const byProcess = new Map();
  const seen = new Set();

  function charge(id, { context, hidden }, event, reaction) {
    const key = JSON.stringify([id, context, hidden, event]);
    if (!hidden?.making || hidden.making.late || reaction.hidden.history !== hidden.history || seen.has(key)) return;
    seen.add(key);
    const history = byProcess.get(id).at(hidden.history);
    const inputs = [];
    for (let at = history; at.last; at = at.last.before) inputs.push(at.last.input);
    new Instance(code, history.launch).run(() => inputs.pop());
  }

  const charged = (create) => (id, ids, skips) => {
    const behaviour = create(id, ids, skips);
    const react = (local, event) => {
      const reaction = behaviour.react(local, event);
      trusted(() => charge(id, local, event, reaction));
      return reaction;
    };
    return { ...behaviour, react };
  };
  const system = (params) => {
    const spec = model.system(params);
    const actors = Object.entries(spec.actors).map(([id, actor]) => [
      id,
      actor.behaviour ? { ...actor, behaviour: charged(actor.behaviour) } : actor,
    ]);
    return { ...spec, actors: Object.fromEntries(actors) };
  };

  Histories.prototype.launched = function (launch) {
    byProcess.set(launch.id, this);
    return launched.call(this, launch);
  };
  try {
    return await job({ ...model, system });
  } finally {
    Histories.prototype.launched = launched;
  }
}
