import {
  anchorsOf,
  type Boundary,
  type Document,
  type Edit,
  isInsert,
  isMark,
  type Mark,
  ROOT,
} from '../document/document.ts';
import { survivorsOf } from '../document/survivors.ts';
import type { Node } from '../document/tree.ts';
import { type GuardForms, guardedPair, guardOf } from './guards.ts';
import { type DomainRule, survivingEntries } from './maps.ts';
import type { PairGuard } from './pairs.ts';

/** Names dead records that a cut must keep. */
export type KeepRule = (document: Document, declared: readonly Edit[]) => readonly number[];

/** Every decision of the compactor. A policy or a flaw replaces some of them. */
export interface CompactionRules {
  /** A3, the drop of an add with its remove. Null drops no pairs. */
  readonly pairGuard: PairGuard | null;
  rewrite(document: Document, declared: readonly Edit[]): readonly Mark[];
  readonly keep: readonly KeepRule[];
  /** The anchors whose direct children keep their deltas. */
  freeze(declared: readonly Edit[]): readonly number[];
  /** What stands in the tree in place of a node that has lost its record. */
  vacate(node: Node): readonly Node[];
  /** The new delta of a sibling, given how many of its group are older. */
  rank(older: number): number;
  readonly composedDomain: DomainRule;
}

export const markAnchors: KeepRule = ({ marks }) => marks.flatMap(anchorsOf);
const declaredInsertAnchors: KeepRule = (_document, declared) => declared.filter(isInsert).flatMap(anchorsOf);
const declaredMarkAnchors: KeepRule = (_document, declared) => declared.filter(isMark).flatMap(anchorsOf);

/** Moves each boundary to the live character at which a scan from `scanOf` it ends. */
const reanchoring =
  (scanOf: (boundary: Boundary) => Boundary) =>
  (document: Document): Mark[] => {
    const { live, home } = survivorsOf(document);
    const rehome = (boundary: Boundary): Boundary => {
      const index = home(scanOf(boundary));
      return { id: index === undefined ? ROOT : live[index].id, side: boundary.side };
    };
    return document.marks.map((mark) => ({ ...mark, start: rehome(mark.start), end: rehome(mark.end) }));
  };

export const reanchor = reanchoring((boundary) => boundary);

const TEXT_ONLY: CompactionRules = {
  pairGuard: null,
  rewrite: ({ marks }) => marks,
  keep: [declaredInsertAnchors, declaredMarkAnchors],
  freeze: (declared) => declared.filter(isInsert).flatMap(anchorsOf),
  vacate: (node) => (node.children.length > 0 ? [node] : []),
  rank: (older) => older + 1,
  composedDomain: survivingEntries,
};

// The names in comments are those of the design note, in its sections 3 and 5.5.
const POLICIES = {
  // H-A: a mark's dead anchors stay, as dead records.
  'retention-roots': { ...TEXT_ONLY, keep: [...TEXT_ONLY.keep, markAnchors] },
  // H-B: they give way to their nearest live neighbours.
  reanchor: { ...TEXT_ONLY, rewrite: reanchor },
  // NONE, the negative control: they go, and nothing stands in for them.
  'no-retention': TEXT_ONLY,
} satisfies Record<string, CompactionRules>;

const FLAWS = {
  'no-freeze': () => ({ freeze: () => [] }),
  'no-in-flight-mark-anchors': ({ keep }) => ({ keep: keep.filter((rule) => rule !== declaredMarkAnchors) }),
  'splice-levels': () => ({ vacate: (node) => node.children }),
  // A rank may then exceed the delta that it replaces, and so the delta of a later insert.
  'spaced-ranks': () => ({ rank: (older) => 10 * (older + 1) }),
  'naive-composition': () => ({ composedDomain: (earlier) => earlier }),
  'reanchor-leftwards': () => ({ rewrite: reanchoring(({ id }) => ({ id, side: 'after' })) }),
  'keep-all-dead': () => ({ keep: [({ deleted }) => deleted] }),
  'window-ignores-declared': ({ pairGuard }) => ({
    pairGuard: pairGuard && ((pair, document, declared) => pairGuard(pair, document, declared.filter(isMark))),
  }),
} satisfies Record<string, (sound: CompactionRules) => Partial<CompactionRules>>;

export type Policy = keyof typeof POLICIES;
export type CompactionFlaw = keyof typeof FLAWS;

export const POLICY_NAMES = Object.keys(POLICIES) as Policy[];
export const COMPACTION_FLAWS = Object.keys(FLAWS) as CompactionFlaw[];

export interface CompactionOptions {
  readonly policy?: Policy;
  /** `true` has every guard on. */
  readonly pairDrop?: boolean | GuardForms;
  /** Those that are not the compactor's are passed over. */
  readonly flaws?: readonly string[];
}

/** A user's rules. Each stands in for what the policy, or `pairDrop`, would do. */
export interface OwnRules {
  /** The dead records to keep. The anchors of declared ops stay in any case. */
  readonly keep?: KeepRule;
  /** The marks as they are to be after the cut. */
  readonly rewrite?: (document: Document, declared: readonly Edit[]) => readonly Mark[];
  /** Whether an add may go together with the remove that mirrors it. */
  readonly pair?: PairGuard;
}

export function compactionRules(options: CompactionOptions = {}, own: OwnRules = {}): CompactionRules {
  const { policy = 'retention-roots', pairDrop = false, flaws = [] } = options;
  const pairGuard = pairDrop === true ? guardedPair : pairDrop ? guardOf(pairDrop) : null;
  const rules: CompactionRules = {
    ...POLICIES[policy],
    pairGuard: own.pair ?? pairGuard,
    ...(own.keep && { keep: [...TEXT_ONLY.keep, own.keep] }),
    ...(own.rewrite && { rewrite: own.rewrite }),
  };
  for (const flaw of COMPACTION_FLAWS) if (flaws.includes(flaw)) Object.assign(rules, FLAWS[flaw](rules));
  return rules;
}
