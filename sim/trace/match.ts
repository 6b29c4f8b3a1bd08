// Which moves a written step stands for. It may give only part of their data.
import type { Action, Move } from '../kernel/actions.ts';
import { toJson } from '../kernel/codec.ts';
import { sameJson } from '../kernel/json.ts';
import type { State } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import type { ChoiceData } from '../model/actor.ts';
import { isWeftError, matchName } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import { hasFields, hasPart } from './part.ts';

export function kindsOf(system: System, id?: string): string[] {
  return [...new Set(system.actions.filter(({ actor }) => id === undefined || actor === id).map(({ kind }) => kind))];
}

export function inModelsCase<TStep extends Partial<Step>>(system: System, step: TStep): TStep {
  const actor = step.actor && (matchName(step.actor, system.ids) ?? step.actor);
  return { ...step, actor, do: step.do && (matchName(step.do, kindsOf(system, actor)) ?? step.do) };
}

export function isNamed({ actor, kind }: Action, step: Partial<Step>): boolean {
  return (step.actor ?? actor) === actor && (step.do ?? kind) === kind;
}

/** The moves that these actions offer. Only `take` knows whether one is enabled. */
export function offered(system: System, state: State, wanted: (action: Action) => boolean): Move[] {
  return system.actions
    .filter((action) => wanted(action) && system.affords(state, action.budgetSlot))
    .flatMap((action) => action.movesIn(state));
}

/** A move's data with its message spelled out, whether or not the network gives it a label. */
export function wholeData({ shown, envelope }: Move): ChoiceData {
  return envelope ? { ...shown, message: toJson(envelope.message, true) } : shown;
}

/** A message may be given as its label, as its type, or as some of its fields. */
export function fits(move: Move, { $nth, $random, ...data }: ChoiceData = {}): boolean {
  if ($random !== undefined && !sameJson($random, move.draws)) return false;
  const { envelope, shown } = move;
  const isFit =
    !hasFields(data) ||
    hasPart(shown, data) ||
    (envelope !== undefined &&
      hasPart(typeof data.message === 'string' ? { ...shown, message: envelope.message.type } : wholeData(move), data));
  return isFit && ($nth === undefined || $nth === move.rank);
}

/** One list of options may hold the same one twice. */
function distinct(moves: readonly Move[]): Move[] {
  if (moves.length < 2) return [...moves];
  return [...new Map(moves.map((move) => [`${move.action.slot} ${move.eventId} ${move.picks}`, move])).values()];
}

/** The offered moves that have all that the step gives. */
export function fitting(system: System, state: State, step: Partial<Step>): Move[] {
  return distinct(offered(system, state, (action) => isNamed(action, step)).filter((move) => fits(move, step.with)));
}

/**
 * The move that the step spells out, enabled or not; or else the enabled ones that it is a part of.
 * The step is in the model's letter case.
 */
export function movesMeant(system: System, state: State, step: Step): Move[] {
  const parts = (): Move[] => fitting(system, state, step).filter((move) => system.take(state, move));
  try {
    const exact = system.find(state, step);
    if (exact) return [exact];
  } catch (error) {
    // A choice's `allows` need not cope with a part of its data.
    if (!isWeftError(error) || parts().length === 0) throw error;
  }
  const moves = parts().filter(({ rank }) => rank === (step.with?.$nth ?? 1));
  const whole = moves.filter((move) => sameJson(wholeData(move), step.with));
  return whole.length > 0 ? whole : moves;
}
