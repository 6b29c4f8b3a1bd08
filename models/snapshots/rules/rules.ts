import { deltaIsNewer, type LoggedOp } from './adoption.ts';
import { isChild } from './names.ts';
import { type Decoded, type IsOwn, ownFiles, ranked, rivals, type Seen, type Selector } from './selectors.ts';
import { type Cutoff, decodes, HOUR, type Reading, type Stamp, sameStamp } from './snapshot.ts';

export const SCRATCH_TTL = 24 * HOUR;

/** Every decision of the design that a flaw or a selector replaces. */
export interface Rules {
  readonly selector: Selector;
  /** The local op log. */
  readonly log: readonly LoggedOp[];
  scratchName(target: string, unique: string): string;
  /** The readings that make a file unusable. Any other failure is inconclusive. */
  readonly provesDead: readonly Reading['kind'][];
  /** The names that are not ranked against those of other actors. */
  exempt(isOwn: IsOwn): IsOwn;
  /** The rivals that are kept. */
  winners(rivals: readonly Decoded[], rules: Rules): readonly Decoded[];
  contains(path: string): boolean;
  unchanged(judged: Stamp | undefined, current: Stamp | undefined): boolean;
  isStale(ageSeconds: number): boolean;
  /** Whether a boot deletes an unusable file of its own, by whether that has a stamp. */
  dropsOwn(stamped: boolean): boolean;
  adopts(cutoff: Cutoff, log: readonly LoggedOp[]): boolean;
}

/**
 * The numbers are those of the four points under the RFC's "What it refuses". The names are those of the tests by which
 * it pins its refusals; each is a scenario here.
 */
export const SOUND: Omit<Rules, 'selector' | 'log'> = {
  scratchName: (target, unique) => `${target}.tmp.${unique}`,
  // Refusal 1: a_snapshot_that_could_not_be_read_is_kept. Also a_snapshot_from_a_newer_build_is_kept.
  provesDead: ['garbage', 'bad-hash', 'older-schema', 'newer-undecodable', 'torn'],
  // the_devices_own_snapshot_is_never_dropped_for_being_behind
  exempt: (isOwn) => isOwn,
  // the_only_usable_candidate_is_never_dropped
  winners: (rivals, { selector }) => ranked(rivals, selector.key).slice(0, 1),
  // Refusal 2: a_file_replaced_since_the_survey_is_not_pruned
  unchanged: sameStamp,
  // Refusal 3: nothing_outside_the_snapshots_directory_is_touched
  contains: isChild,
  // a_scratch_file_that_may_still_be_in_flight_is_kept
  isStale: (age) => age >= SCRATCH_TTL,
  // outl's drop_own_if_unusable goes by a second read, and takes no stamp.
  dropsOwn: () => true,
  adopts: deltaIsNewer,
};

export type Verdict = 'own' | 'selected' | 'superseded' | 'unusable' | 'inconclusive';

export function isDroppable(verdict: Verdict | undefined): boolean {
  return verdict === 'superseded' || verdict === 'unusable';
}

/** The one owner of the verdict: sweeps, boots, doctors and repairs all ask here. In the order of `survey`. */
export function verdictsOf(survey: readonly Seen[], isOwn: IsOwn, rules: Rules): Verdict[] {
  const exempt = rules.exempt(isOwn);
  const own = ranked(ownFiles(survey, exempt), rules.selector.key)[0]?.name;
  const winners = rules.winners(rivals(survey, exempt), rules).map(({ name }) => name);
  return survey.map(({ name, reading }) => {
    if (!decodes(reading)) return reading && rules.provesDead.includes(reading.kind) ? 'unusable' : 'inconclusive';
    if (name === own) return 'own';
    return winners.includes(name) ? 'selected' : 'superseded';
  });
}
