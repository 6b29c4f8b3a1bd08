import { fileOf } from './names.ts';
import type { Rules } from './rules.ts';
import { covers } from './snapshot.ts';
import type { Decoded } from './verdicts.ts';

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

/** Each flaw is a rule that the design rejects, put in place of the one it chose. */
export const FLAWS: Record<Flaw, (sound: Rules) => Partial<Rules>> = {
  'shared-scratch-name': () => ({ scratchName: (target) => `${target}.tmp` }),
  'no-recheck': () => ({ unchanged: () => true }),
  'read-before-stat': () => ({ probes: ['read', 'stat'] }),
  'rank-own': () => ({ exempt: () => null }),
  'any-failure-is-dead': ({ provesDead }) => ({ provesDead: [...provesDead, 'newer-schema'] }),
  'io-error-is-dead': ({ provesDead }) => ({ provesDead: [...provesDead, 'unreadable'] }),
  // A relative path is joined to the directory's, so it begins with it whatever `..` follows.
  'prefix-containment': () => ({ contains: (path) => !path.startsWith('/') }),
  'no-scratch-ttl': () => ({ isStale: () => true }),
  'sweep-on-boot': () => ({ sweepsOnBoot: true }),
  'drop-gone-actors': () => ({
    winners: (rivals, { log }) => rivals.filter(({ name }) => log.some(({ actor }) => fileOf(actor) === name)),
  }),
  'cutoff-domination': () => ({
    winners: (rivals) => rivals.filter((file) => !rivals.some((other) => dominates(other, file))),
  }),
  'no-adoption-guard': () => ({ adopts: () => true }),
};
