import type { LoggedOp } from './adoption.ts';
import { fileOf } from './names.ts';
import { type Rules, SOUND } from './rules.ts';
import { type Decoded, SELECTORS } from './selectors.ts';
import { covers } from './snapshot.ts';

export const FLAW_NAMES = [
  'shared-scratch-name',
  'no-recheck',
  'read-before-stat',
  'rank-own',
  'any-failure-is-dead',
  'io-error-is-dead',
  'prefix-containment',
  'no-scratch-ttl',
  'sweep-on-boot',
  'drop-gone-actors',
  'cutoff-domination',
  'no-adoption-guard',
] as const;

export type Flaw = (typeof FLAW_NAMES)[number];

/** Of two equal cutoffs, the greater name dominates. */
function dominates(first: Decoded, second: Decoded): boolean {
  const [mine, theirs] = [first.reading.cutoff, second.reading.cutoff];
  return covers(mine, theirs) && (!covers(theirs, mine) || first.name > second.name);
}

/** Each flaw is a rule that the design rejects, put in place of the one it chose. The rest swap a part of a chart. */
const FLAWS: { [TFlaw in Flaw]?: (sound: Rules) => Partial<Rules> } = {
  'shared-scratch-name': () => ({ scratchName: (target) => `${target}.tmp` }),
  'no-recheck': () => ({ unchanged: () => true }),
  'rank-own': () => ({ exempt: () => null }),
  'any-failure-is-dead': ({ provesDead }) => ({ provesDead: [...provesDead, 'newer-schema'] }),
  'io-error-is-dead': ({ provesDead }) => ({ provesDead: [...provesDead, 'unreadable'] }),
  // A relative path is joined to the directory's, so it begins with it whatever `..` follows.
  'prefix-containment': () => ({ contains: (path) => !path.startsWith('/') }),
  'no-scratch-ttl': () => ({ isStale: () => true }),
  'drop-gone-actors': () => ({
    winners: (rivals, { log }) => rivals.filter(({ name }) => log.some(({ actor }) => fileOf(actor) === name)),
  }),
  'cutoff-domination': () => ({
    winners: (rivals) => rivals.filter((file) => !rivals.some((other) => dominates(other, file))),
  }),
  'no-adoption-guard': () => ({ adopts: () => true }),
};

/** What all processes of a system share. It is plain data, so a context can hold it. */
export interface Policy {
  readonly selector: keyof typeof SELECTORS;
  readonly locking: 'none' | 'directory';
  readonly flaws: readonly Flaw[];
}

export function rulesOf({ selector, flaws }: Policy, log: readonly LoggedOp[]): Rules {
  const rules: Rules = { ...SOUND, selector: SELECTORS[selector], log };
  for (const flaw of flaws) Object.assign(rules, FLAWS[flaw]?.(rules));
  return rules;
}
