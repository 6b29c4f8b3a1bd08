// A search cannot tell an endless space from a large one. One long run that keeps meeting new values can.
import type { Action, Move } from '../../../kernel/actions.ts';
import { hasParts, speciesOf } from '../../../kernel/codec.ts';
import type { Component } from '../../../kernel/component.ts';
import { SeededRandom } from '../../../kernel/seeded-random.ts';
import { isInbox, type State } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';
import { isWeftError } from '../../../model/errors.ts';
import type { Growth } from '../../../model/report.ts';
import type { BreadthFirst } from '../breadth-first.ts';
import { storedState } from '../paths.ts';
import { type Limits, Stopped } from '../space/limits.ts';

/** A run is long enough once one actor or inbox has been in so many states. */
const ENOUGH_STATES = 160;
const MAX_TRIES = 6000;
/** In the last half of that run, a field that grows takes at least so many new values. */
const MIN_NEW_VALUES = 12;
const MAX_PATH = 3;
const MAX_NAMED = 5;
/** Counting a field's values stops after so many of its actor's states. */
const MAX_COUNTED = 2_000_000;

interface Stride {
  readonly state: State;
  readonly action?: Action;
}

/** Depth first from a state, never meeting one twice, and trying first the steps that make something new. */
function longRun(search: BreadthFirst, start: State, limits: Limits): Stride[] | undefined {
  const { system } = search.space;
  const random = new SeededRandom(0, 0);
  const seen = new Set([start.join()]);
  const met = system.components.map(() => new Map<number, number>());
  const run: (Stride & { untried: Move[]; stale: Stride[] })[] = [];
  const note = (state: State, change: number): void => {
    for (const [slot, counts] of met.entries()) {
      const count = (counts.get(state[slot]) ?? 0) + change;
      if (count === 0) counts.delete(state[slot]);
      else counts.set(state[slot], count);
    }
  };
  const enter = ({ state, action }: Stride): void => {
    seen.add(state.join());
    note(state, 1);
    const actions = search.isBoundary(state) ? [] : system.actionsIn(state);
    run.push({ state, action, untried: actions.flatMap((one) => one.movesIn(state)), stale: [] });
  };
  enter({ state: start });
  for (let tries = 0; run.length > 0 && tries < MAX_TRIES; tries++) {
    if (tries % 8 === 0) limits.enforce();
    if (met.some(({ size }) => size >= ENOUGH_STATES)) return run;
    const { state, untried, stale } = run[run.length - 1];
    if (untried.length > 0) {
      const [move] = untried.splice(random.int(0, untried.length - 1), 1);
      const next = system.take(state, move)?.state;
      if (!next || seen.has(next.join())) continue;
      if (met.some((counts, slot) => !counts.has(next[slot]))) enter({ state: next, action: move.action });
      else stale.push({ state: next, action: move.action });
    } else if (stale.length > 0) {
      const stride = stale.pop() as Stride;
      if (!seen.has(stride.state.join())) enter(stride);
    } else note((run.pop() as Stride).state, -1);
  }
  return undefined;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  hasParts(value) && !Array.isArray(value) && !speciesOf(value);

const valueAt = (root: unknown, path: readonly string[]): unknown =>
  path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), root);

/** The innermost fields of an actor that keep taking new values, each with the places in `locals` where it does. */
function growingIn(component: Component, locals: readonly number[], system: System, path: string[]): Field[] {
  const values = locals.map((local) => system.values.intern(valueAt(component.locals[local], path), component.id));
  const firsts = new Map(values.map((value, at) => [value, at] as const).reverse());
  const news = [...firsts.values()].filter((at) => at >= locals.length / 2);
  if (news.length < MIN_NEW_VALUES) return [];
  const last = values.at(-1);
  const opens = isRecord(last) && path.length <= MAX_PATH && (path[0] === 'context' || path.length === 1);
  const inner = opens ? Object.keys(last).flatMap((key) => growingIn(component, locals, system, [...path, key])) : [];
  return inner.length > 0 ? inner : [{ path, news }];
}

interface Field {
  readonly path: readonly string[];
  readonly news: readonly number[];
}

function growthOf(system: System, run: readonly Stride[], slot: number, { path, news }: Field, known: number): Growth {
  const component = system.components[slot];
  const counted = component.locals.slice(0, Math.min(known, MAX_COUNTED));
  const values = new Set(counted.map((local) => system.values.intern(valueAt(local, path), component.id))).size;
  const actionsAt = (strides: readonly Stride[]): Action[] => [
    ...new Set(strides.flatMap(({ action }) => action ?? [])),
  ];
  const isChosen = (action: Action): boolean => !isInbox(action.slot) || action.role === 'fault';
  const direct = actionsAt(news.map((at) => run[at]));
  // A delivery is only as endless as what sends the messages.
  const sources = direct.some(isChosen) ? direct : actionsAt(run.slice(run.length / 2));
  const budgets = [...system.budgetSlots];
  const fedBy = (sources.some(isChosen) ? sources.filter(isChosen) : direct).map(({ actor, kind, budgetSlot }) => ({
    actor,
    do: kind,
    budget: budgets.find(([, at]) => at === budgetSlot)?.[0],
  }));
  const field = path[0] === 'context' ? path.slice(1).join('.') || 'context' : (path[1] ?? 'timers and children');
  return { actor: component.id, ...(!isInbox(slot) && { field }), values, fedBy };
}

/** Empty if every run that was tried soon comes to an end, or to where it has been. Undefined if there is no telling. */
export function growthIn(search: BreadthFirst, limits: Limits): Growth[] | undefined {
  const { space, store } = search;
  const { system } = space;
  const known = system.components.map(({ locals }) => locals.length);
  try {
    const run =
      longRun(search, system.initial, limits) ?? longRun(search, storedState(space, store, store.size - 1), limits);
    if (!run) return [];
    const growing = system.components.flatMap((component, slot) => {
      const locals = run.map(({ state }) => state[slot]);
      const roots = isInbox(slot)
        ? [
            ['context', 'queue'],
            ['context', 'past'],
          ]
        : [['context'], ['hidden']];
      const fields = roots.flatMap((root) => growingIn(component, locals, system, root));
      return fields.slice(0, isInbox(slot) ? 1 : undefined).map((field) => ({ slot, field }));
    });
    return growing
      .sort((a, b) => b.field.news.length - a.field.news.length)
      .slice(0, MAX_NAMED)
      .map(({ slot, field }) => growthOf(system, run, slot, field, known[slot]));
  } catch (error) {
    if (error instanceof Stopped || isWeftError(error)) return undefined;
    throw error;
  }
}
