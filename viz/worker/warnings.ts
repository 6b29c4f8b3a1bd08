import type { Trace } from '../../sim/viewer.ts';
import { isLiveness, isStill, Judge, untriedIn } from '../../sim/viewer.ts';

/** The remedy is left out: the model is not at fault. */
const untried = ({ property, reason = '' }: { property?: string; reason?: string }): string =>
  `${property} had no chance to fail in this run: ${reason.split(/\.(?: |$)/)[0]}.`;

/** Why a run that violates nothing is still no pass, as sentences. */
export function warningsAbout(trace: Trace, vacuity?: string): string[] {
  const { system, configuration, frames, loop, truncated } = trace;
  const last = frames[frames.length - 1].vector;
  if (!system.hasStarted(last)) return ['Nothing is judged until the first step has picked a start.'];
  const isEndless = (): boolean =>
    !system.isTruncated(last) && (loop !== undefined || isStill(system, last, ({ role }) => role === 'progress'));
  const undecided = configuration.judged.filter((property) => isLiveness(property) && !isEndless());
  return [
    ...(truncated ? ['The run was cut off before its end.'] : []),
    ...(vacuity ? [vacuity] : untriedIn(trace).map(untried)),
    ...undecided.map(({ name }) => `${name} is undecided: this run neither loops nor comes to rest.`),
  ];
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
