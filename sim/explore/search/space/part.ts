// A run spends a budget for the nth time at most once. So if the ways of doing that are dealt out among some parts,
// every run lies wholly in at least one of them.
import type { Move } from '../../../kernel/actions.ts';
import { canonicalJson } from '../../../kernel/json.ts';
import { isInbox } from '../../../kernel/slots.ts';
import { NO_BUDGET } from '../../../kernel/stepper.ts';
import type { System } from '../../../kernel/system.ts';
import type { Ledger } from './ledger.ts';

export const BUCKETS = 32;
export const ALL_BUCKETS = -1;

/** The step that takes a budget's count from `spent` to one more. */
export interface Spending {
  readonly budget: string;
  readonly spent: number;
}

/** Allows a spending only if its case falls into one of `buckets`, a bit each. Each salt deals the cases out anew. */
export interface Clause extends Spending {
  readonly salt: number;
  readonly buckets: number;
}

/** The runs that meet every clause. With none, it is the whole search. */
export type Part = readonly Clause[];

/** Replaces the part at an index by two: one with these buckets, and one, at the end, with all the others. */
export interface Halving extends Spending {
  readonly index: number;
  readonly buckets: number;
}

export const freshSalt = (part: Part): number => (part.at(-1)?.salt ?? 0) + 1;

/** Whatever the halvings are, their parts together hold every run of `whole`. */
export function divided(whole: Part, halvings: readonly Halving[]): Part[] {
  const salt = freshSalt(whole);
  const parts = [whole];
  for (const { index, budget, spent, buckets } of halvings) {
    const part = parts[index];
    parts[index] = [...part, { budget, spent, salt, buckets }];
    parts.push([...part, { budget, spent, salt, buckets: ~buckets }]);
  }
  return parts;
}

/** Whether the move's case also says what its actor was about to do. A bare fault has nothing else to tell it apart. */
export const strikes = ({ action, shown }: Move): boolean =>
  action.role === 'fault' && !isInbox(action.slot) && Object.keys(shown).length === 0;

/**
 * A way of spending, as text. Parts that disagreed on it could all leave a run out. So it is made of steps as a scenario
 * spells them, which are the same in every process, and never of a context, which may hold numbers given on first sight.
 */
export function caseOf(system: System, move: Move, local: number): string {
  const { actor, kind, slot } = move.action;
  const step = `${actor} ${kind} ${canonicalJson(move.shown)}`;
  if (!strikes(move)) return step;
  const next = system.actions
    .filter((action) => action.slot === slot && action.budgetSlot === NO_BUDGET)
    .flatMap((action) => action.movesAt(local).map(({ shown }) => `${action.kind} ${canonicalJson(shown)}`));
  return canonicalJson([step, system.components[slot].locals[local].control.value, [...new Set(next)].sort()]);
}

function hashOf(text: string, salt: number): number {
  let hash = Math.imul(salt, 0x9e3779b1);
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0xc2b2ae35);
}

/** The bit of a case's bucket. */
export const bucketOf = (text: string, salt: number): number => 1 << (hashOf(text, salt) >>> 27);

export function allows(system: System, clauses: Part, move: Move, local: number, ledger: Ledger): boolean {
  if (clauses.length === 0) return true;
  const text = caseOf(system, move, local);
  const isTaken = clauses.every(({ salt, buckets }) => (bucketOf(text, salt) & buckets) !== 0);
  ledger[isTaken ? 'taken' : 'left'].add(hashOf(text, 0));
  return isTaken;
}
