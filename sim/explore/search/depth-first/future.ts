// What the runs from a state go on to touch, and which of that they can touch while a given task stands still. It is put
// together from the futures of the state's successors, so a state that is met again need not be searched again.
import type { AccessSet, Touch } from './accesses.ts';
import type { Name } from './tasks.ts';

/** Each set may hold too much, which costs reduction, but never too little. */
export interface Future {
  readonly all: AccessSet;
  /** Tasks and actors, each followed by its set. A task that is not listed has its actor's, and such an actor has `all`. */
  readonly sets: readonly (Name | AccessSet)[];
}

export const NO_FUTURE: Future = { all: 0n, sets: [] };

/** A step, with the future of the state that it leads to. */
export interface Branch {
  readonly name: Name;
  readonly touch: Touch;
  readonly future: Future;
  /** The state's first step. Any run that leaves its task standing still is searched as if it had begun with it. */
  readonly isKey: boolean;
}

export class Futures {
  private readonly actors: number;

  constructor(actors: number) {
    this.actors = actors;
  }

  /**
   * What the runs that begin with a branch can touch, though the task takes no step of theirs. What comes after the kill
   * of its actor is left out: a step of the task either leaves nothing that outlasts the kill, or conflicts with it.
   */
  without(name: Name, { name: own, touch, future, isKey }: Branch): AccessSet {
    if (name === own) return isKey ? this.apartFrom(name, touch, future) : 0n;
    if (name >= 0 && touch.kills.includes(name % this.actors)) return touch.all;
    if (touch.joins.includes(name)) return touch.alone | this.apartFrom(own, touch, future);
    return touch.all | this.setOf(future, name);
  }

  /** `names` are the tasks that offer steps in the state. */
  gather(names: readonly Name[], branches: readonly Branch[]): Future {
    const listed = new Set(names);
    let all = 0n;
    for (const { touch, future } of branches) {
      all |= touch.all | future.all;
      for (const name of [...touch.joins, ...touch.kills]) listed.add(name);
      // Nobody asks about a task before it has begun.
      for (let at = 0; at < future.sets.length; at += 2) {
        if (!touch.starts.includes(future.sets[at] as Name)) listed.add(future.sets[at] as Name);
      }
    }
    const sets: (Name | AccessSet)[] = [];
    for (const name of listed) {
      let set = 0n;
      for (const branch of branches) set |= this.without(name, branch);
      if (set !== all || this.hasOwnActor(name, listed)) sets.push(name, set === all ? all : set);
    }
    // Most steps touch nothing new, and then one bigint serves many states.
    return { all: branches.find(({ future }) => future.all === all)?.future.all ?? all, sets };
  }

  private hasOwnActor(name: Name, listed: ReadonlySet<Name>): boolean {
    return name >= this.actors && listed.has(name % this.actors);
  }

  /** What can follow a step without needing it: neither its task goes on, nor any that it has begun. */
  private apartFrom(name: Name, { starts }: Touch, future: Future): AccessSet {
    let set = this.setOf(future, name);
    for (const started of starts) set &= this.setOf(future, started);
    return set;
  }

  private setOf({ all, sets }: Future, name: Name): AccessSet {
    let at = sets.indexOf(name);
    if (at < 0 && name >= this.actors) at = sets.indexOf(name % this.actors);
    return at < 0 ? all : (sets[at + 1] as AccessSet);
  }
}
