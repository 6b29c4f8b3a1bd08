// Why a written step cannot be taken, in words.
import type { Move } from '../kernel/actions.ts';
import type { State } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import { unknownName } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import { isNamed, kindsOf, movesMeant, wholeData } from './match.ts';
import { spellStep } from './words/sentences.ts';

const LISTED_STEPS = 12;

export function listSteps(steps: readonly Step[]): string {
  const listed = steps.slice(0, LISTED_STEPS).map((step) => `\n  ${spellStep(step)}`);
  const more = steps.length > LISTED_STEPS ? `\n  and ${steps.length - LISTED_STEPS} more` : '';
  return `${listed.join('') || ' nothing'}${more}`;
}

/** The moves as steps, those most like `step` first. A message is spelled out if it is there, to compare the two. */
export function nearestFirst(moves: readonly Move[], step: Partial<Step>): Step[] {
  const nearness = ({ action }: Move): number => Number(action.actor === step.actor) + Number(action.kind === step.do);
  const spellsOut = typeof step.with?.message === 'object';
  return moves
    .toSorted((a, b) => nearness(b) - nearness(a))
    .map((move) => {
      const own = move.step;
      return spellsOut && move.envelope ? { ...own, with: { ...own.with, ...wholeData(move) } } : own;
    });
}

/** A name that the model lacks, or a budget that is spent, as a sentence after a space. Empty if it is neither. */
export function obstacleTo(system: System, state: State, step: Partial<Step>): string {
  const kinds = kindsOf(system, step.actor);
  if (step.actor !== undefined && kinds.length === 0) return ` ${unknownName('actor', step.actor, system.ids)}`;
  if (step.do !== undefined && !kinds.includes(step.do)) return ` ${unknownName('action', step.do, kinds)}`;
  const named = system.actions.filter((action) => isNamed(action, step));
  if (named.some(({ budgetSlot }) => system.affords(state, budgetSlot))) return '';
  return ` The budget "${named[0].rule.budget}" of ${system.limits[named[0].budgetSlot]} is spent.`;
}

export function refusalOf(system: System, state: State, step: Step, number: number): string {
  const start = `Step ${number}, ${spellStep(step)},`;
  const meant = movesMeant(system, state, step);
  if (meant.length > 1) {
    return `${start} fits ${meant.length} enabled steps. Give enough of its data to tell which:${listSteps(nearestFirst(meant, step))}`;
  }
  const enabled = listSteps(nearestFirst(system.enabled(state), step));
  return `${start} is not enabled.${obstacleTo(system, state, step)} Enabled:${enabled}`;
}
