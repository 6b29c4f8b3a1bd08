import { deltaIsNewer, type LoggedOp } from './adoption.ts';
import { HOUR, type Stamp, sameStamp } from './directory/disk.ts';
import { FLAWS, type Flaw } from './flaws.ts';
import { isChild } from './names.ts';
import { SELECTORS, type Selector } from './selectors.ts';
import type { Cutoff, Reading } from './snapshot.ts';
import { type Decoded, greatest } from './verdicts.ts';

export const SCRATCH_TTL = 24 * HOUR;

/** What all processes of a system share. It is plain data, so a context can hold it. */
export interface Policy {
  readonly selector: keyof typeof SELECTORS;
  readonly locking: 'none' | 'directory';
  readonly flaws: readonly Flaw[];
}

/** Every decision of the design that a flaw or a selector replaces. */
export interface Rules {
  readonly selector: Selector;
  /** The local op log. */
  readonly log: readonly LoggedOp[];
  scratchName(target: string, unique: string): string;
  /** The two calls that a survey makes on each candidate. */
  readonly probes: readonly ('stat' | 'read')[];
  /** The readings that make a file unusable. Any other failure is inconclusive. */
  readonly provesDead: readonly Reading['kind'][];
  /** The name that is kept without being ranked. */
  exempt(own: string | null): string | null;
  /** The rivals that are kept. */
  winners(rivals: readonly Decoded[], rules: Rules): readonly Decoded[];
  contains(path: string): boolean;
  unchanged(judged: Stamp | undefined, current: Stamp | undefined): boolean;
  isStale(ageSeconds: number): boolean;
  adopts(cutoff: Cutoff, log: readonly LoggedOp[]): boolean;
  readonly sweepsOnBoot: boolean;
}

const SOUND: Omit<Rules, 'selector' | 'log'> = {
  scratchName: (target, unique) => `${target}.tmp.${unique}`,
  probes: ['stat', 'read'],
  provesDead: ['garbage', 'bad-hash', 'older-schema', 'newer-undecodable', 'torn'],
  exempt: (own) => own,
  winners: (rivals, { selector }) => {
    const best = greatest(rivals, selector.key);
    return best ? [best] : [];
  },
  contains: isChild,
  unchanged: sameStamp,
  isStale: (age) => age >= SCRATCH_TTL,
  adopts: deltaIsNewer,
  sweepsOnBoot: false,
};

export function rulesOf({ selector, flaws }: Policy, log: readonly LoggedOp[]): Rules {
  const rules: Rules = { ...SOUND, selector: SELECTORS[selector], log };
  for (const flaw of flaws) Object.assign(rules, FLAWS[flaw](rules));
  return rules;
}
