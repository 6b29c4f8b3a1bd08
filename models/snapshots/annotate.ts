import type { Annotation, Run } from '../../sim/index.ts';
import { inspectDirectories } from './inspect.ts';

/** A process that crashes in its last run stays down. */
export function annotateCrashes({ frames }: Run): Annotation[] {
  const processes = inspectDirectories(frames[0].state).flatMap((directory) => directory.processes);
  return processes.flatMap(({ id: actor }) => {
    const from = frames.findIndex(({ state }) => state.actor(actor).matches('crashed'));
    return from < 0 ? [] : { kind: 'outage', actor, label: 'crash', from };
  });
}
