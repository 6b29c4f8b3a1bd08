import { ActorPredicate, PairPredicate } from '../../../kernel/conditions.ts';
import type { Watch } from '../../../kernel/judge.ts';
import type { State } from '../../../kernel/slots.ts';
import { actorAt } from '../../../kernel/slots.ts';
import type { Limits } from '../space/limits.ts';
import type { Closure } from './closure.ts';

/** Whether a watch can be judged on one or two closures at a time, without combining them all. */
export function isLocal({ predicate, sought }: Watch): boolean {
  return predicate instanceof ActorPredicate || (predicate instanceof PairPredicate && !sought);
}

/** Judges properties on all combinations of the nodes in the actors' closures. */
export class Product {
  /** The combination being looked at: the place of a finding, or of a model's error. */
  readonly focus: State;
  private readonly closures: readonly Closure[];
  private readonly limits: Limits;

  constructor(closures: readonly Closure[], width: number, limits: Limits) {
    this.limits = limits;
    this.closures = closures;
    this.focus = new Int32Array(width);
  }

  seek(watch: Watch): State | undefined {
    const { predicate, sought } = watch;
    let found: boolean;
    if (predicate instanceof ActorPredicate) found = this.seekActors(predicate, sought);
    else if (predicate instanceof PairPredicate && !sought) found = this.seekPair(predicate);
    else found = this.seekAll(watch, 0);
    return found ? this.focus.slice() : undefined;
  }

  /** Brings a node into focus, and returns its actor's local state. */
  private view({ graph }: Closure, node: number): number {
    graph.place(node, this.focus);
    return this.focus[graph.slot];
  }

  private seekActors(predicate: ActorPredicate, sought: boolean): boolean {
    const { slots } = predicate;
    const needsAll = predicate.every === sought;
    for (let index = 0; index < slots.length; index++) {
      const closure = this.closures[actorAt(slots[index])];
      const found = closure.nodes.some((node) => predicate.passes(index, this.view(closure, node)) === sought);
      if (found !== needsAll) return found;
    }
    return needsAll;
  }

  private seekPair(predicate: PairPredicate): boolean {
    const { slots } = predicate;
    for (let first = 0; first < slots.length; first++) {
      const one = this.closures[actorAt(slots[first])];
      for (let second = first + 1; second < slots.length; second++) {
        const other = this.closures[actorAt(slots[second])];
        for (const node of one.nodes) {
          const local = this.view(one, node);
          for (const otherNode of other.nodes) {
            if (!predicate.passes(first, local, second, this.view(other, otherNode))) return true;
          }
        }
      }
    }
    return false;
  }

  private seekAll(watch: Watch, number: number): boolean {
    const closure = this.closures[number];
    this.limits.tick();
    if (!closure) return watch.predicate.test(this.focus) === watch.sought;
    return closure.nodes.some((node) => {
      this.view(closure, node);
      return this.seekAll(watch, number + 1);
    });
  }
}
