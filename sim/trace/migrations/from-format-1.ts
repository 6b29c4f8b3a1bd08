// Format 2 has the fields of format 1. What differs is the parameters of the built-in models, and their defaults.

import { isWeftError } from '../../model/errors.ts';
import { FORMAT_PARAM, inFormatOf } from '../../model/format-1.ts';
import type { AnyModel } from '../../model/model.ts';
import { settleParams } from '../../model/params.ts';
import type { Scenario } from '../../model/scenario.ts';

export type Migration = (scenario: Scenario, model: AnyModel) => Scenario;

import { definerOf, paramIs, paramOf, withDefaults, withoutParam } from './params.ts';

const SNAPSHOTS_PARAMS_BEFORE_REVISION = [
  'files',
  'log',
  'processes',
  'selector',
  'locking',
  'faults',
  'maxFaults',
  'ticks',
  'folder',
  'flaws',
];

/**
 * `snapshots` had a `revision`, whose value 1 stood for two rules. The first release had only those rules and no such
 * parameter. It saved all its other parameters, which tells its scenarios from those that were written by hand.
 */
const snapshotsRevision: Migration = (scenario, model) => {
  if (definerOf(model, 'coverageBoot') !== 'snapshots') return scenario;
  const isOfFirstRelease = SNAPSHOTS_PARAMS_BEFORE_REVISION.every((name) => paramOf(scenario, name) !== undefined);
  const revision = paramOf(scenario, 'revision') ?? (isOfFirstRelease ? 1 : 2);
  // Any other value was refused, and as an unknown parameter it still is.
  if (revision !== 1 && revision !== 2) return scenario;
  const rules = revision === 1 ? { coverageBoot: 'survey', scratchOnError: 'leave' } : {};
  return withDefaults(withoutParam(scenario, 'revision'), rules);
};

/** A boot kept an unusable file of its own that had no stamp. In `workspace` every file has one. */
const snapshotsUnstampedOwn: Migration = (scenario, model) =>
  definerOf(model, 'unstampedOwn') === 'snapshots' ? withDefaults(scenario, { unstampedOwn: 'keep' }) : scenario;

/** `workspace` always ran revision 1 of those processes. No call fails there, so only the boot differed. */
const workspaceBoot: Migration = (scenario, model) =>
  definerOf(model, 'coverageBoot') === 'workspace' && paramIs(scenario, 'selector', 'coverage')
    ? withDefaults(scenario, { coverageBoot: 'survey' })
    : scenario;

/** The workload `note-no-prepend` was a variant of `note`. A workload shapes random runs, and no replay. */
const marksWorkload: Migration = (scenario, model) =>
  definerOf(model, 'workload') === 'marks' && paramIs(scenario, 'workload', 'note-no-prepend')
    ? withDefaults(withoutParam(scenario, 'workload'), { workload: 'note' })
    : scenario;

const timesTaken = ({ steps = [] }: Scenario, action: string): number =>
  steps.filter((step) => step.do.toLowerCase() === action).length;

// The next two keep the kit's old defaults, unless the steps go beyond them. Such steps never replayed, so they have no
// outcome to keep: they were written for today's defaults, in a file that leaves out its `format`.

/** The kit made two edits by default. */
const kitEdits: Migration = (scenario, model) =>
  definerOf(model, 'edits') === 'kit' && timesTaken(scenario, 'edit') <= 2
    ? withDefaults(scenario, { edits: 2 })
    : scenario;

/** No replica crashed by default, even if its type could save and load. */
const kitFaults: Migration = (scenario, model) =>
  definerOf(model, 'faults') === 'kit' && timesTaken(scenario, 'crash') === 0
    ? withDefaults(scenario, { faults: [] })
    : scenario;

/** Processes and devices are the actors that have a `scope`. */
function hasPrograms({ params = {} }: Scenario, model: AnyModel): boolean {
  try {
    const { parsed } = settleParams(model, params);
    const { actors } = inFormatOf({ [FORMAT_PARAM]: 1 }, () => model.system(parsed));
    return Object.values(actors).some((actor) => 'scope' in actor);
  } catch (error) {
    // Of any other error, the replay will say what is wrong.
    return isWeftError(error) && error.code === 'not-prepared';
  }
}

const PROGRAM_STEPS_SINCE = ['draw', 'pick', 'readclock', 'idle', 'tick'];

/**
 * A program's steps followed a simpler event loop on a barer disk. A file that leaves out its `format`, and has steps of
 * kinds that neither had, was written for today's. In one that a release saved, such steps are a machine's choices.
 */
const programs: Migration = (scenario, model) => {
  const isNewer = scenario.format === undefined && PROGRAM_STEPS_SINCE.some((kind) => timesTaken(scenario, kind) > 0);
  return !isNewer && hasPrograms(scenario, model) ? withDefaults(scenario, { [FORMAT_PARAM]: 1 }) : scenario;
};

export const FROM_FORMAT_1: readonly Migration[] = [
  snapshotsRevision,
  snapshotsUnstampedOwn,
  workspaceBoot,
  marksWorkload,
  kitEdits,
  kitFaults,
  programs,
];
