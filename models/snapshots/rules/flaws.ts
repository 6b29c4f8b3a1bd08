import type { LoggedOp } from './adoption.ts';
import { fileOf, type Naming } from './names.ts';
import { type Rules, SOUND } from './rules.ts';
import { type Decoded, NONE_OWN, RFC_BY_LISTING, SELECTORS } from './selectors.ts';
import { covers } from './snapshot.ts';

/** Of two equal cutoffs, the greater name dominates. */
function dominates(first: Decoded, second: Decoded): boolean {
  const [mine, theirs] = [first.reading.cutoff, second.reading.cutoff];
  return covers(mine, theirs) && (!covers(theirs, mine) || first.name > second.name);
}

/** Each flaw is a rule that the design rejects, put in place of the one it chose. Null swaps a part of a chart instead. */
const FLAWS = {
  'shared-scratch-name': () => ({ scratchName: (target) => `${target}.tmp` }),
  'no-recheck': () => ({ unchanged: () => true }),
  'read-before-stat': null,
  'rank-own': () => ({ exempt: () => NONE_OWN }),
  'any-failure-is-dead': ({ provesDead }) => ({ provesDead: [...provesDead, 'newer-schema'] }),
  'io-error-is-dead': ({ provesDead }) => ({ provesDead: [...provesDead, 'unreadable'] }),
  // A relative path is joined to the directory's, so it begins with it whatever `..` follows.
  'prefix-containment': () => ({ contains: (path) => !path.startsWith('/') }),
  'no-scratch-ttl': () => ({ isStale: () => true }),
  'sweep-on-boot': null,
  'drop-gone-actors': () => ({
    winners: (rivals, { log }) => rivals.filter(({ name }) => log.some(({ actor }) => fileOf(actor) === name)),
  }),
  'cutoff-domination': () => ({
    winners: (rivals) => rivals.filter((file) => !rivals.some((other) => dominates(other, file))),
  }),
  'no-adoption-guard': () => ({ adopts: () => true }),
  'keep-own-unusable': () => ({ dropsOwn: () => false }),
  // As before the RFC. No path counts as one that a prune may touch.
  'no-eviction': () => ({ contains: () => false, dropsOwn: () => false }),
  'keep-scratch': () => ({ isStale: () => false }),
  'keep-older-writes': null,
  'no-write-after-replay': null,
} satisfies Record<string, ((sound: Rules) => Partial<Rules>) | null>;

export type Flaw = keyof typeof FLAWS;

export const FLAW_NAMES = Object.keys(FLAWS) as Flaw[];

export const UNSTAMPED_OWN_RULES = ['drop', 'keep'] as const;

/** What all processes of a system share. It is plain data, so a context can hold it. */
export interface Policy {
  readonly selector: keyof typeof SELECTORS;
  readonly locking: 'none' | 'directory';
  readonly naming: Naming;
  readonly unstampedOwn: (typeof UNSTAMPED_OWN_RULES)[number];
  readonly flaws: readonly Flaw[];
}

export function rulesOf({ selector, naming, unstampedOwn, flaws }: Policy, log: readonly LoggedOp[]): Rules {
  const rules: Rules = {
    ...SOUND,
    selector: selector === 'rfc' && naming === 'per-write' ? RFC_BY_LISTING : SELECTORS[selector],
    log,
    ...(unstampedOwn === 'keep' && { dropsOwn: (stamped) => stamped }),
  };
  for (const flaw of flaws) Object.assign(rules, FLAWS[flaw]?.(rules));
  return rules;
}
