import { systemOf } from '../../sim/actors/xstate/assemble.ts';
import { check } from '../../sim/check/check.ts';
import { isStill } from '../../sim/kernel/deadlock.ts';
import { configure } from '../../sim/model/configure.ts';
import { defineModel } from '../../sim/model/model.ts';
import '../../sim/node/inspector.ts';

export const configured = (spec, properties = []) =>
  configure(defineModel({ name: 'test', system: () => spec, properties }));

export const checked = (spec, properties, options) =>
  check(configured(spec, properties), { probe: false, shrink: false, ...options });

/** What `read` gives in the states where nothing more is bound to happen, each once, sorted. */
export function endings(spec, read) {
  const system = systemOf(configured(spec));
  const states = new Map([[system.initial.join(), system.initial]]);
  for (const state of states.values()) {
    for (const move of system.enabled(state)) {
      const next = system.take(state, move).state;
      states.set(next.join(), next);
    }
  }
  const resting = [...states.values()].filter((state) => isStill(system, state, ({ role }) => role === 'progress'));
  return [...new Set(resting.map((state) => read(system.inspect(state))))].sort();
}
