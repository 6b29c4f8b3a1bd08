// Re-anchoring moves a mark's boundary over a gap of dead characters. What is typed into that gap later is newer than
// the mark, and the rules for newer characters then make up for the move. The lemmas here say when they do not.
import type { AnyStateMachine } from 'xstate';
import { type Answer, always, each, type Property, some, sometimes } from '../../../sim/index.ts';
import { type Boundary, type Document, type Mark, placeOf, ROOT } from '../document/document.ts';
import { spansOf } from '../document/read.ts';
import { survivorsOf } from '../document/survivors.ts';
import { current } from '../protocol/durable.ts';
import type { Replica } from '../replica/datatype.ts';
import { readsAsTwin } from './reads.ts';

function divergesOnlyWithExcuse(replica: Replica): Answer {
  const { suspects, twin } = replica.context.ghost;
  if (!suspects || suspects.straggler || suspects.rewriteTargets.some((id) => twin.deleted.includes(id))) return true;
  const answer = readsAsTwin(replica);
  return answer === true || `The reads differ with no straggler, and with every rewrite target alive.\n${answer}`;
}

/** As the design note states it, in its sections 5.1 and 9. */
export const compensationLemma = (chart: AnyStateMachine): Property =>
  always('compensation-lemma', each(chart, divergesOnlyWithExcuse), {
    description: 'Re-anchoring changes a read only after a straggler, or the death of a rewrite target.',
    optIn: true,
  });

/** A boundary that a replica resolves otherwise than its twin. */
interface Divergence {
  readonly mark: Mark;
  readonly edge: 'start' | 'end';
  /** Where cuts have moved it. `mark` has it where its author put it. */
  readonly target: Boundary;
}

function divergencesOf({ context: { durable, ghost } }: Replica): Divergence[] {
  const [own, twins] = [current(durable).document, ghost.twin].map((document) => spansOf(document));
  return twins.flatMap(({ mark, first, last }) => {
    const span = own.find((other) => other.mark.id === mark.id);
    return [
      ...(span && span.first !== first ? [{ mark, edge: 'start' as const, target: span.mark.start }] : []),
      ...(span && span.last !== last ? [{ mark, edge: 'end' as const, target: span.mark.end }] : []),
    ];
  });
}

/** The live characters between two anchors of the same side. */
function liveBetween(document: Document, ...ends: [Boundary, Boundary]): number[] {
  const [first, second] = ends.map((end) => Math.round(placeOf(document, end)));
  const gap = document.levels.slice(Math.min(first, second) + 1, Math.max(first, second));
  return gap.map(({ id }) => id).filter((id) => !document.deleted.includes(id));
}

interface Cause {
  readonly description: string;
  explains(divergence: Divergence, ghost: Replica['context']['ghost']): boolean;
}

// Each is asked of the very boundary that differs, so that a harmless straggler elsewhere cannot hide a fourth cause.
const CAUSES: Record<string, Cause> = {
  straggler: {
    description:
      'A declared insert, which is a straggler or was already in the log, has brought a character between the old anchor and the new, and no rule passes over it.',
    explains: ({ mark, edge, target }, { twin, suspects }) =>
      !!suspects?.straggler &&
      liveBetween(twin, mark[edge], target).some((id) => target.side === 'before' || id < mark.id),
  },
  'dead-target': {
    description: 'The boundary was moved left, its target has died, and nothing lives to the left of that.',
    explains: ({ target }, { twin }) =>
      target.side === 'after' && twin.deleted.includes(target.id) && survivorsOf(twin).home(target) === undefined,
  },
  'left-edge': {
    description: 'The boundary was to move left, and nothing lived there at the cut.',
    explains: ({ mark, edge, target }) => target.side === 'after' && target.id === ROOT && mark[edge].id !== ROOT,
  },
};

const causesOf = (divergence: Divergence, { context }: Replica): string[] =>
  Object.keys(CAUSES).filter((name) => CAUSES[name].explains(divergence, context.ghost));

function hasNoFourthCause(replica: Replica): Answer {
  const divergences = divergencesOf(replica);
  if (divergences.length === 0) return readsAsTwin(replica);
  const unexplained = divergences.find((divergence) => causesOf(divergence, replica).length === 0);
  if (!unexplained) return true;
  const { edge, mark } = unexplained;
  return `${replica.id} puts the ${edge} of ${mark.type} elsewhere than its twin does, by none of the three causes.`;
}

function divergesOnlyBy(cause: string, replica: Replica): boolean {
  const isOnlyCause = (divergence: Divergence): boolean => String(causesOf(divergence, replica)) === cause;
  return readsAsTwin(replica) !== true && divergencesOf(replica).every(isOnlyCause);
}

/** The lemma with three causes, and for each a witness that it cannot be left out. */
export const correctedLemma = (chart: AnyStateMachine): Property[] => [
  always('corrected-lemma', each(chart, hasNoFourthCause), {
    description:
      'A re-anchored boundary differs only by a declared insert in its gap, or a scan that runs off the left edge.',
    optIn: true,
  }),
  ...Object.entries(CAUSES).map(([name, { description }]) =>
    sometimes(
      `differs-by-${name}`,
      some(chart, (replica: Replica) => divergesOnlyBy(name, replica)),
      { description: `A read differs by this cause alone. ${description}`, optIn: true },
    ),
  ),
];
