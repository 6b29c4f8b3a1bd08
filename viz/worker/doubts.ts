import { isStill } from '../../sim/kernel/deadlock.ts';
import { Judge } from '../../sim/kernel/judge.ts';
import type { Trace } from '../../sim/kernel/trace.ts';
import { messageOf } from '../../sim/model/errors.ts';
import { isLiveness, type Property } from '../../sim/model/properties.ts';

function vacuityOf(judge: Judge, property: Property): string | undefined {
  try {
    return judge.vacuity(property);
  } catch (error) {
    return messageOf(error);
  }
}

/** Why a run that violates nothing is still no pass, as sentences. */
export function doubtsAbout({ system, configuration: { judged }, frames, loop, cutOff }: Trace): string[] {
  const judge = new Judge(system, judged);
  const states = frames.map(({ vector }) => vector).filter((state) => system.hasStarted(state));
  if (states.length === 0) return ['Nothing is judged until the first step has picked a start.'];
  for (const state of states) judge.observe(state, [], false);
  const last = states[states.length - 1];
  const isEndless = (): boolean =>
    !system.isCut(last) && (loop !== undefined || isStill(system, last, ({ role }) => role === 'progress'));
  const doubts = judged.flatMap((property) => {
    const { name } = property;
    if (isLiveness(property))
      return isEndless() ? [] : `${name} is undecided: this run neither loops nor comes to rest.`;
    const reason = vacuityOf(judge, property);
    return reason ? `${name} checked nothing on this run: ${reason}` : [];
  });
  return cutOff ? ['The run was cut off before its end.', ...doubts] : doubts;
}

/** Where the run leaves the scope that a search covers, if it does. */
export function boundaryNote({ system, frames }: Trace): string | undefined {
  const judge = new Judge(system, []);
  for (const [at, { vector }] of frames.entries()) {
    const name = system.hasStarted(vector) && judge.boundaryOf(judge.sceneOf(vector));
    if (name) return `At step ${at} the run leaves the constraint ${name}. A search goes no further from there.`;
  }
  return undefined;
}
