import { ActorPredicate, PairPredicate } from '../../../kernel/conditions.ts';
import type { Watch } from '../../../kernel/judge.ts';
import { type State, slotOfActor } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';
import { ModelError } from '../../../model/errors.ts';
import type { Limits } from '../space/limits.ts';
import { ReductionInvalidated, Space } from '../space/space.ts';
import { auditSymmetry } from './audit.ts';
import { differenceAt } from './difference.ts';
import { Orbits } from './orbits.ts';

/** Stores one state for all that differ only by a renaming of interchangeable actors. */
export class SymmetricSpace extends Space {
  private readonly orbits: Orbits;
  /** For each watch, the combinations of local states whose renamings have all been tried. */
  private readonly tried: Map<Watch, Set<string>> = new Map();

  constructor(system: System, limits: Limits) {
    super(system, limits, []);
    const groups = system.spec.symmetric ?? [];
    if (new Set(groups.flat()).size < groups.flat().length)
      throw new ReductionInvalidated('an actor is declared in it twice');
    this.orbits = new Orbits(system, groups, limits);
    const kindsOf = (actor: number): string =>
      system.actions
        .filter(({ slot, rule }) => slot === slotOfActor(actor) && !rule.starts)
        .map(({ kind, role, budgetSlot }) => `${kind} ${role} ${budgetSlot}`)
        .sort()
        .join();
    const { initial } = system;
    const starts = system.hasStarted(initial)
      ? [initial]
      : system.enabled(initial).flatMap((move) => system.take(initial, move)?.state ?? []);
    const known = new Set(starts.map(String));
    for (const [first, ...others] of this.orbits.groups) {
      for (const other of others) {
        const swap = this.orbits.swap(first, other);
        if (
          system.actors[first].behaviour.code !== system.actors[other].behaviour.code ||
          kindsOf(first) !== kindsOf(other)
        ) {
          throw new ReductionInvalidated(`${swap.names} differ in their machines or their choices`);
        }
        const odd = starts.find((start) => !known.has(String(swap.state(start))));
        if (!odd) continue;
        const image = swap.state(odd);
        const slot = image.findIndex((local, at) => local !== odd[at]);
        throw new ReductionInvalidated(
          `exchanging ${swap.names} changes the initial state: ${differenceAt(system, slot, image[slot], odd[slot])}`,
        );
      }
    }
  }

  override representative(state: State): State {
    return this.orbits.representative(state);
  }

  /** A property may single an actor out, so it is asked about every renaming that it could tell apart. */
  override seek(watch: Watch): State | undefined {
    const { predicate } = watch;
    const { vector } = this.stepper;
    const alike =
      predicate instanceof ActorPredicate || predicate instanceof PairPredicate
        ? this.alikeInParts(watch, predicate)
        : this.orbits
            .orbit(vector, this.orbits.generators)
            .every((image) => predicate.test(image) === predicate.test(vector));
    if (!alike) throw new ReductionInvalidated(`the property "${predicate.question.name}" tells the actors apart`);
    return super.seek(watch);
  }

  override audit(): void {
    try {
      if (auditSymmetry(this.system, this.orbits.generators, this.limits)) return;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      throw new ReductionInvalidated(`a renamed state makes the model throw (${error.message})`);
    }
    throw new ReductionInvalidated('its local states have too many renamings to verify that the actors are alike');
  }

  private alikeInParts(watch: Watch, predicate: ActorPredicate | PairPredicate): boolean {
    const { slots } = predicate;
    const { vector } = this.stepper;
    const tried = this.tried.get(watch) ?? new Set();
    this.tried.set(watch, tried);
    type Part = (readonly [slot: number, local: number])[];
    const passes = ([[slot, local], other]: Part): boolean =>
      predicate instanceof ActorPredicate
        ? predicate.passes(slots.indexOf(slot), local)
        : predicate.passes(slots.indexOf(slot), local, slots.indexOf(other[0]), other[1]);
    const actors = slots.map((slot) => [slot, vector[slot]] as const);
    const parts: Part[] =
      predicate instanceof ActorPredicate
        ? actors.map((actor) => [actor])
        : actors.flatMap((actor, at) => actors.slice(at + 1).map((other) => [actor, other]));
    for (const part of parts) {
      if (tried.has(part.join())) continue;
      tried.add(part.join());
      for (const swap of this.orbits.generators) {
        const image: Part = part.map(([slot, local]) => [swap.slot(slot), swap.local(slot, local)]);
        if (passes(image) !== passes(part)) return false;
        parts.push(image);
      }
    }
    return true;
  }
}
