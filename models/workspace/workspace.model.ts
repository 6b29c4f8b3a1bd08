import { defineModel } from '../../sim/index.ts';
import { annotateReplicas } from '../kit/model/annotate.ts';
import { namesMinted } from '../marks/describe.ts';
import { spellGlyphs } from '../marks/editing/names.ts';
import { simplerParams } from '../marks/scope/params.ts';
import { marksView } from '../marks/view.ts';
import { inspectDirectories } from '../snapshots/inspect.ts';
import { sameData } from '../snapshots/same-data.ts';
import { describe } from './describe.ts';
import { partOf } from './device.ts';
import { marksParamsOf, params, type WorkspaceParams } from './params.ts';
import { properties } from './properties.ts';
import { system } from './system.ts';
import { workload } from './workload.ts';

function simpler(given: WorkspaceParams): WorkspaceParams[] {
  const own = (['devices', 'snapshots', 'sweeps', 'rotations'] as const).map((name) => ({ [name]: given[name] - 1 }));
  const shared = simplerParams(marksParamsOf(given)).map((marks) => ({ ...marks, flaws: given.flaws }));
  return [...shared, ...own]
    .flatMap((change) => params.safeParse({ ...given, ...change }).data ?? [])
    .filter((smaller) => !sameData(smaller, given));
}

export default defineModel({
  name: 'workspace',
  description: 'Marks replicas that log, snapshot, sweep, crash and boot: both designs together.',
  params,
  presets: {
    small: {
      description: 'Two replicas, one delete and a cut, with a snapshot, a sweep, a crash and a new actor.',
      params: { text: 'a', inserts: 0, rotations: 1 },
    },
    wide: {
      description: 'Three replicas with a device each, 18 edits, three cuts and four crashes, for simulation.',
      params: {
        replicas: 3,
        devices: 3,
        inserts: 8,
        deletes: 5,
        marks: 3,
        unmarks: 2,
        cuts: 3,
        snapshots: 8,
        sweeps: 4,
        rotations: 2,
        faultBudget: 4,
      },
      also: ['boot-restores-state'],
    },
  },
  system,
  properties,
  describe,
  spell: spellGlyphs,
  annotate: annotateReplicas,
  names: namesMinted,
  simpler,
  workload,
  stats(totals) {
    const count = (signal: string): number => totals[signal]?.count ?? 0;
    return {
      cuts: count('cuts'),
      bootsFromSnapshots: count('adopted'),
      bootsFromCompactedSnapshots: count('booted-from-compacted'),
      fullReplays: count('booted-by-replay'),
      snapshotsLostToRaces: count('unjudged-deleted'),
    };
  },
  view(state) {
    const disks = inspectDirectories(state);
    const replicas = Object.entries(marksView(state)).map(([id, replica], slot) => {
      const files = disks.find((disk) => disk.id === partOf(slot, 'disk'))?.files ?? [];
      return [id, { ...replica, files: files.map(({ name }) => name) }];
    });
    return Object.fromEntries(replicas);
  },
});
