import { defineModel } from '../../sim/index.ts';
import { annotateCrashes } from './annotate.ts';
import { describeDirectoryStep, describeProcessStep } from './describe.ts';
import { inspectDirectories } from './inspect.ts';
import { DIRECTORY, type ProcessParams, params, processId, type SnapshotsParams } from './params.ts';
import { presets } from './presets.ts';
import { properties } from './properties.ts';
import { decoys, system } from './system.ts';

function withoutOne<TItem>(items: readonly TItem[]): TItem[][] {
  return items.map((_, index) => items.toSpliced(index, 1));
}

function withFewerRuns({ runs, ...process }: ProcessParams): ProcessParams[] {
  if (typeof runs !== 'number' || runs === 1) return [];
  return [runs > 2 ? { ...process, runs: runs - 1 } : process];
}

function simpler(given: SnapshotsParams): SnapshotsParams[] {
  // A process that moves up the list must keep the name by which the steps know it.
  const named = given.processes.map((process, index) => ({ name: processId(process, index), ...process }));
  const fewer = withoutOne(named).map((processes) =>
    processes.map(({ name, ...process }, index) =>
      name === processId(process, index) ? process : { name, ...process },
    ),
  );
  return [
    ...fewer.map((processes) => ({ ...given, processes })),
    ...given.processes.flatMap((process, index) =>
      withFewerRuns(process).map((shorter) => ({ ...given, processes: given.processes.with(index, shorter) })),
    ),
    ...withoutOne(given.files ?? []).map((files) => ({ ...given, files })),
    ...withoutOne(given.faults).map((faults) => ({ ...given, faults })),
  ];
}

export default defineModel({
  name: 'snapshots',
  description:
    'A cache directory of snapshots and the processes that write, read and evict them, one system call a step',
  params,
  presets,
  system,
  properties,
  simpler,
  annotate: annotateCrashes,
  describe: (record) => (record.step.actor === DIRECTORY ? describeDirectoryStep : describeProcessStep)(record),
  view(state, given) {
    const [{ files, processes }] = inspectDirectories(state);
    const hidden = decoys(given);
    return {
      files: files.map(({ name }) => name).filter((name) => !hidden.includes(name)),
      boots: processes.flatMap(({ actor, boots }) => boots.map((from) => ({ actor, from }))),
    };
  },
});
