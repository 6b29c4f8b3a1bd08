import type { Trace } from '../../sim/viewer.ts';
import { isLiveness, isStill, Judge } from '../../sim/viewer.ts';

/** Why a run that violates nothing is still no pass, as sentences. */
export function warningsAbout({ system, configuration, frames, loop, truncated }: Trace, vacuity?: string): string[] {
  const last = frames[frames.length - 1].vector;
  if (!system.hasStarted(last)) return ['Nothing is judged until the first step has picked a start.'];
  const isEndless = (): boolean =>
    !system.isTruncated(last) && (loop !== undefined || isStill(system, last, ({ role }) => role === 'progress'));
  const undecided = configuration.judged.filter((property) => isLiveness(property) && !isEndless());
  return [
    ...(truncated ? ['The run was cut off before its end.'] : []),
    ...(vacuity ? [vacuity] : []),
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
