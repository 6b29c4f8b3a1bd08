// A search takes equal values for one, whatever their representations. That is sound if every representation in which a
// local state or a message can arise behaves as the first did: then, by induction on its steps, each real run has the
// verdicts of a searched one. So each transition, list of options and condition is tried again on the others.
import type { Action } from '../kernel/actions.ts';
import type { Component, Numbered } from '../kernel/component.ts';
import type { Judge } from '../kernel/judge.ts';
import type { Letter } from '../kernel/outputs.ts';
import type { Asked, Question } from '../kernel/question.ts';
import { type Representation, traitsOf } from '../kernel/representations.ts';
import { isInbox } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import { ABSENT } from '../kernel/tables.ts';
import { isWeftError } from '../model/errors.ts';
import { watchingKeyOrder } from './key-order.ts';

/** Runs of the model's code, beyond a multiple of those that the search itself made. */
const SPARE_RUNS = 40_000;
const RUNS_FOR_EACH = 8;

class Difference extends Error {}
class OutOfRuns extends Error {}

function remembered({ memo }: Component, local: number, key: number): Numbered {
  const at = memo.find(local, key);
  return [memo.rows[at], memo.rows[at + 1]];
}

class Induction {
  private readonly system: System;
  private readonly judge: Judge;
  private readonly tick: () => void;
  /** Leaves out what differs from an earlier representation by the order of keys alone. */
  private readonly ignoresOrder: boolean;
  private readonly done: Set<string> = new Set();
  private readonly spelled: string[] = [];
  private left: number;

  constructor(judge: Judge, tick: () => void, runs: number, ignoresOrder: boolean) {
    this.system = judge.system;
    this.judge = judge;
    this.tick = tick;
    this.left = runs;
    this.ignoresOrder = ignoresOrder;
  }

  run({ listings, reactions }: Cases): void {
    // Each round may find new representations.
    for (let before = -1; before !== this.done.size; ) {
      before = this.done.size;
      for (const [action, local] of listings) this.checkOptions(action, local);
      for (const [slot, local, key] of reactions) this.checkReaction(slot, local, key);
    }
    for (const question of this.judge.questions) {
      if (question.overflowed) throw new Difference(`"${question.name}" has been asked too often to ask again`);
      for (const asked of question.asked()) this.checkAnswer(question, asked);
    }
  }

  private isNew(name: string): boolean {
    if (this.done.has(name)) return false;
    this.spend();
    return Boolean(this.done.add(name));
  }

  private spend(): void {
    if (--this.left < 0) throw new OutOfRuns();
    this.tick();
  }

  private distinct(ids: readonly number[], keyOf: (id: number) => unknown): readonly number[] {
    return this.ignoresOrder ? [...new Map(ids.toReversed().map((id) => [keyOf(id), id])).values()] : ids;
  }

  private localRepresentations(slot: number, local: number): readonly number[] {
    const component = this.system.components[slot];
    const ids = component?.variants.get(local);
    if (!ids) return [local];
    const { values } = this.system;
    const keyOf = (id: number): unknown =>
      values.compose(undefined, [this.withoutOrders(component.representationOf(id)), component.locals[id].control.id]);
    return this.distinct(ids, keyOf);
  }

  private eventRepresentations(ids: readonly number[]): readonly number[] {
    return this.distinct(ids, (id) => this.withoutOrders(this.system.events.at(id)[1] ?? []));
  }

  private withoutOrders(representation: Representation): Representation {
    return this.system.representations.reordered(representation, () => undefined);
  }

  private spell([next, outputs]: Numbered): string {
    this.spelled[outputs] ??= this.system.outputs.spell(outputs);
    return `${next} ${this.spelled[outputs]}`;
  }

  private checkOptions(action: Action, local: number): void {
    const { components, events, values } = this.system;
    const component = components[action.slot];
    const moves = (variant: number): string => {
      const spelled = action.list(variant).flatMap(({ eventId }) => {
        const isKnown = variant === local && !this.ignoresOrder && component.memo.find(local, eventId * 2) !== ABSENT;
        const reaction = isKnown ? remembered(component, local, eventId * 2) : component.compute(variant, eventId, 0);
        this.spend();
        return reaction[0] < 0 ? [] : `${values.idOf(events.at(eventId)[0])} ${this.spell(reaction)}`;
      });
      return [...new Set(spelled)].sort().join('\n');
    };
    let expected: string | undefined;
    for (const variant of this.localRepresentations(action.slot, local)) {
      if ((variant === local && !this.ignoresOrder) || !this.isNew(`${this.system.actions.indexOf(action)}:${variant}`))
        continue;
      expected ??= moves(local);
      if (moves(variant) !== expected) throw new Difference(`they change ${action.actor}'s "${action.kind}"`);
    }
  }

  private checkReaction(slot: number, local: number, key: number): void {
    const { components, events } = this.system;
    const component = components[slot];
    const [event] = events.at(key >> 1);
    const gated = (key & 1) as 0 | 1;
    for (const variant of this.localRepresentations(slot, local)) {
      for (const eventId of this.eventRepresentations(events.representationsOf(event))) {
        const known = variant === local && eventId === key >> 1 && !this.ignoresOrder;
        if (known || !this.isNew(`${slot} ${variant} ${eventId} ${gated}`)) continue;
        if (this.spell(component.compute(variant, eventId, gated)) === this.spell(remembered(component, local, key)))
          continue;
        throw new Difference(`they change how ${component.id} handles "${event.type}"`);
      }
    }
  }

  /** An odometer over the representations of all that the question reads. */
  private checkAnswer(question: Question, asked: Asked): void {
    const { components, events } = this.system;
    const varies = ([slot, local]: [number, number]): boolean =>
      isInbox(slot) ? events.hasVariants : components[slot]?.variants.has(local);
    if (!this.ignoresOrder && ![...asked.reads].some(varies)) return;
    const wheels: { size: number; at: number }[] = [];
    do {
      const chosen = new Map<unknown, number>();
      const choose = (what: unknown, ids: readonly number[]): number => {
        wheels[chosen.size] ??= { size: ids.length, at: 0 };
        return chosen.get(what) ?? (chosen.set(what, ids[wheels[chosen.size].at]).get(what) as number);
      };
      const read = (slot: number): number => {
        const local = asked.reads.get(slot);
        if (local === undefined) throw new Difference(`they change what "${question.name}" reads`);
        return chosen.get(slot) ?? choose(slot, this.localRepresentations(slot, local));
      };
      const representationOf = (letter: Letter): number =>
        chosen.get(letter) ?? choose(letter, this.eventRepresentations(events.representationsOf(letter.message)));
      this.spend();
      if (question.askAgain(asked, read, representationOf) !== asked.passed) {
        throw new Difference(`they change the answer of "${question.name}"`);
      }
      while (wheels.length > 0 && ++wheels[wheels.length - 1].at === wheels[wheels.length - 1].size) wheels.pop();
    } while (wheels.length > 0);
  }
}

interface Cases {
  readonly listings: readonly (readonly [Action, number])[];
  readonly reactions: readonly (readonly [slot: number, local: number, key: number])[];
}

function casesOf({ actions, components, events }: System): Cases {
  const listings = actions
    .filter(({ slot, rule }) => !components[slot].behaviour.byValue && !rule.starts)
    .flatMap((action) => action.listedLocals.map((local) => [action, local] as const));
  const reactions = components.flatMap(({ memo, behaviour }, slot) =>
    behaviour.byValue
      ? []
      : [...memo.keys()].filter(([, key]) => events.wasSent(key >> 1)).map((key) => [slot, ...key] as const),
  );
  return { listings, reactions };
}

/** The keys of the records that have been met in several orders. */
function unorderedKeys({ components, events }: System): Set<string> {
  const locals = components.flatMap((component) =>
    [...component.variants.values()].map((ids) => ids.map((id) => component.representationOf(id))),
  );
  const keys = new Set<string>();
  for (const [first, ...others] of [...locals, ...events.variants]) {
    for (const representation of others) {
      const [one, other] = [first, representation].map((each) => new Set(traitsOf(each).map((trait) => trait.keys)));
      for (const order of [...one, ...other])
        if (one.has(order) !== other.has(order)) for (const key of order ?? []) keys.add(key);
    }
  }
  return keys;
}

/**
 * After a complete search that merged representations: why its verdict may not be JavaScript's, if so. A set of n keys
 * has n! orders. Where those are too many to try, it is enough that no code looks at the order. `mayLoopOverKeys` says
 * that some code may, unseen.
 */
export function whyRepresentationMatters(judge: Judge, tick: () => void, mayLoopOverKeys: boolean): string | undefined {
  const { system, questions } = judge;
  if (!system.hasMerged) return undefined;
  const cases = casesOf(system);
  const asked = questions.reduce((sum, question) => sum + question.count, 0);
  const runs = SPARE_RUNS + RUNS_FOR_EACH * (system.components.reduce((sum, { memo }) => sum + memo.size, 0) + asked);
  const attempt = (audit: () => void): string | OutOfRuns | undefined => {
    try {
      audit();
      return undefined;
    } catch (error) {
      const cause = isWeftError(error) ? error.cause : error;
      if (cause instanceof OutOfRuns) return cause;
      if (cause instanceof Difference) return cause.message;
      if (isWeftError(error)) return 'one of them makes the model throw';
      throw error;
    }
  };
  const result = attempt(() => new Induction(judge, tick, runs, false).run(cases));
  if (!(result instanceof OutOfRuns)) return result;
  const tooMany = 'there are too many of them to show that they change nothing';
  if (mayLoopOverKeys) return tooMany;
  let withoutOrders: ReturnType<typeof attempt>;
  const looked = watchingKeyOrder(unorderedKeys(system), () => {
    withoutOrders = attempt(() => new Induction(judge, tick, runs, true).run(cases));
  });
  return looked || withoutOrders instanceof OutOfRuns ? tooMany : withoutOrders;
}
