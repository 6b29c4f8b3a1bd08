import { type ActorSpec, actor, type SystemSpec } from '../../sim/index.ts';
import { replicatedSystem } from '../kit/model/system.ts';
import { CERTIFIER } from '../kit/protocol/certifier.ts';
import { replicaName } from '../kit/protocol/vector.ts';
import type { ReplicaContext } from '../marks/protocol/context.ts';
import { marksCast } from '../marks/system.ts';
import { DEFAULT_BYTES, diskWith } from '../snapshots/directory/disk.ts';
import { directory } from '../snapshots/directory/machine.ts';
import type { Role } from '../snapshots/process/context.ts';
import { callChoices } from '../snapshots/process/requests.ts';
import { FIRST_BUILD } from '../snapshots/rules/builds.ts';
import type { Policy } from '../snapshots/rules/flaws.ts';
import { fileOf, SNAPSHOT_FOLDER } from '../snapshots/rules/names.ts';
import { newDevice, type Part, partOf, snapshotOf, writeActor } from './device.ts';
import { marksParamsOf, type WorkspaceParams } from './params.ts';
import { booted, hosted, published } from './processes.ts';
import { marks, workspaceReplica } from './replica.ts';

function diskActor({ settings, durable }: ReplicaContext): ActorSpec {
  // The clock never ticks and all bodies have one length, so the re-check is blind: the worst case for the races.
  const first = {
    name: fileOf(writeActor(settings.slot, 1)),
    body: snapshotOf(durable, {}),
    stamp: { length: DEFAULT_BYTES, mtime: 0 },
    stamped: true,
  };
  return actor(directory, {
    input: {
      disk: diskWith([first], SNAPSHOT_FOLDER),
      exists: true,
      naming: 'per-actor',
      processes: [],
      remembersDeleted: false,
    },
  });
}

function processActor(params: WorkspaceParams, slot: number, part: Part, role: Role, news?: typeof booted) {
  const { selector, locking } = params;
  const policy: Policy = { selector, locking, naming: 'per-actor', unstampedOwn: 'drop', flaws: [] };
  const self = {
    id: partOf(slot, part),
    role,
    directory: partOf(slot, 'disk'),
    folder: SNAPSHOT_FOLDER,
    policy,
    build: FIRST_BUILD,
  };
  const machine = hosted(params, role, replicaName(slot), news);
  return { [self.id]: actor(machine, { input: { self, job: null }, choices: callChoices(machine) }) };
}

function replicaActors(params: WorkspaceParams, shared: ActorSpec, slot: number): Record<string, ActorSpec> {
  const { crash, restart, ...edits } = shared.choices ?? {};
  const input = shared.input as ReplicaContext;
  const usesDevice = slot < params.devices;
  const replica = actor(workspaceReplica, {
    input: { ...input, device: newDevice(params.flaws) },
    // Being offline holds back the network, but not the replica's own boot.
    accepts: (state, event) => event.type === 'booted' || !!shared.accepts?.(state, event),
    choices: {
      ...edits,
      ...(usesDevice && params.snapshots > 0 && { snapshot: { role: 'optional', budget: 'snapshots' } }),
      ...(usesDevice && params.sweeps > 0 && { sweep: { role: 'optional', budget: 'sweeps' } }),
      ...(usesDevice && crash && { crash, restart }),
      ...(usesDevice && crash && params.rotations > 0 && { rotate: { role: 'optional', budget: 'rotations' } }),
    },
  });
  return {
    [replicaName(slot)]: replica,
    ...(usesDevice && {
      ...processActor(params, slot, 'writer', 'background-writer', published),
      ...(params.sweeps > 0 && processActor(params, slot, 'sweeper', 'sweep')),
      ...(crash && processActor(params, slot, 'boot', 'boot', booted)),
      [partOf(slot, 'disk')]: diskActor(input),
    }),
  };
}

export function system(params: WorkspaceParams): SystemSpec {
  const scope = marksParamsOf(params);
  const { actors, network, budgets, intended } = replicatedSystem(
    { type: marks, chartFor: () => workspaceReplica },
    scope,
    marksCast(scope),
  );
  const { snapshots, sweeps, rotations } = params;
  const replicas = Array.from({ length: params.replicas }, (_, slot) =>
    replicaActors(params, actors[replicaName(slot)], slot),
  );
  return {
    byValue: true,
    intended,
    actors: Object.assign({}, ...replicas, { [CERTIFIER]: actors[CERTIFIER] }),
    network,
    budgets: { ...budgets, snapshots, sweeps, rotations },
  };
}
