import { ActorPredicate, PairPredicate } from '../../system/conditions.ts';
import type { StateWatch } from '../../system/judge.ts';
import type { State } from '../../system/system.ts';
import type { Process } from './process.ts';

/** Whether a watch can be judged on one or two closures at a time, without combining them all. */
export function isLocal({ predicate, sought }: StateWatch): boolean {
  return predicate instanceof ActorPredicate || (predicate instanceof PairPredicate && !sought);
}

/** Judges properties on all combinations of the nodes in the processes' closures. */
export class Product {
  private readonly processes: readonly Process[];
  /** The processes that are being looked at away from their roots, and their nodes, in turn. */
  private readonly away: number[] = [];
  private awayCount = 0;

  constructor(processes: readonly Process[]) {
    this.processes = processes;
  }

  /** Keeps the first `kept` processes in focus, and adds this one. */
  focus(process: number, node: number, kept = 0): void {
    this.away[kept * 2] = process;
    this.away[kept * 2 + 1] = node;
    this.awayCount = kept + 1;
  }

  focused(root: State): State {
    const state = root.slice();
    for (let at = 0; at < this.awayCount; at++) this.processes[this.away[at * 2]].place(this.away[at * 2 + 1], state);
    return state;
  }

  seek(watch: StateWatch, root: State): State | undefined {
    const { predicate, sought } = watch;
    let found: boolean;
    if (predicate instanceof ActorPredicate) found = this.seekActors(predicate, sought);
    else if (predicate instanceof PairPredicate && !sought) found = this.seekPair(predicate);
    else found = this.seekAll(watch, root.slice(), 0);
    return found ? this.focused(root) : undefined;
  }

  private seekActors(predicate: ActorPredicate, sought: boolean): boolean {
    const { slots } = predicate;
    const needsAll = predicate.every === sought;
    for (let index = 0; index < slots.length; index++) {
      const { closure, actorLocals } = this.processes[slots[index] >> 1];
      let found = false;
      for (let at = 0; at < closure.length && !found; at++) {
        this.focus(slots[index] >> 1, closure[at], needsAll ? index : 0);
        found = predicate.passes(index, actorLocals.items[closure[at]]) === sought;
      }
      if (found !== needsAll) return found;
    }
    return needsAll;
  }

  private seekPair(predicate: PairPredicate): boolean {
    const { slots } = predicate;
    for (let first = 0; first < slots.length; first++) {
      const one = this.processes[slots[first] >> 1];
      for (let second = first + 1; second < slots.length; second++) {
        const other = this.processes[slots[second] >> 1];
        for (const node of one.closure) {
          this.focus(slots[first] >> 1, node);
          for (const otherNode of other.closure) {
            this.focus(slots[second] >> 1, otherNode, 1);
            if (!predicate.passes(first, one.actorLocals.items[node], second, other.actorLocals.items[otherNode]))
              return true;
          }
        }
      }
    }
    return false;
  }

  private seekAll(watch: StateWatch, state: State, number: number): boolean {
    if (number === this.processes.length) return watch.predicate.test(state) === watch.sought;
    return this.processes[number].closure.some((node) => {
      this.focus(number, node, number);
      this.processes[number].place(node, state);
      return this.seekAll(watch, state, number + 1);
    });
  }
}
