import type { Move } from '../../kernel/actions.ts';
import type { Predicate } from '../../kernel/conditions.ts';
import { ABSENT, Ints } from '../../kernel/tables.ts';
import { constraintsOf, type Edge, type Graph } from './graph.ts';
import type { Limits } from './space/limits.ts';

const FINISHED = 2 ** 31 - 1;

interface Wanted {
  readonly trigger?: Pick<Predicate, 'test'>;
  readonly goal: Predicate;
}

/** From stored state `start`, along `stem`, then round `cycle` for ever. An empty cycle stays put. */
export interface Lasso {
  readonly start: number;
  readonly stem: readonly Move[];
  readonly cycle: readonly Move[];
}

/**
 * Looks for a weakly fair run that owes a goal and never meets it. Such a run ends inside one strongly connected
 * component of the states without the goal, and a component holds one exactly if each fairness constraint is either
 * served within it or disabled somewhere in it. Tarjan's algorithm, with explicit stacks.
 */
export class LassoSearch {
  /** Whether the trigger has been true anywhere. */
  triggered = false;
  /** Whether a constraint has ended a run that still owed the goal. */
  cutOff = false;
  private readonly graph: Graph;
  private readonly promised: Wanted;
  private readonly limits: Limits;
  /** 0 if unvisited; else the lowest position on `open`, from 1, that the state is known to reach; or FINISHED. */
  private readonly low: Int32Array;
  private readonly open: Ints = new Ints();

  constructor(graph: Graph, promised: Wanted, limits: Limits) {
    limits.enforce(graph.size * Int32Array.BYTES_PER_ELEMENT);
    this.graph = graph;
    this.promised = promised;
    this.limits = limits;
    this.low = new Int32Array(graph.size);
  }

  async find(): Promise<Lasso | undefined> {
    const { graph, limits } = this;
    const { trigger } = this.promised;
    // Looking for a fair cycle is slow, and needless if the goal is met wherever a run can end.
    const mayFail = graph.endStates.some((states) => states.some((index) => this.unmet(index)));
    for (let start = 0; start < (trigger ? graph.size : 1); start++) {
      if (start % 1024 === 0 && limits.pace.due()) await limits.rest();
      if (this.triggered && (this.low[start] !== 0 || !this.unmet(start))) continue;
      if (trigger && !graph.satisfies(start, trigger)) continue;
      this.triggered = true;
      if (!this.unmet(start)) continue;
      if (!mayFail) break;
      const component = await this.fairComponentFrom(start);
      if (component) return this.lassoInto(component, start);
    }
    return undefined;
  }

  private unmet(index: number): boolean {
    return !this.graph.satisfies(index, this.promised.goal);
  }

  private async fairComponentFrom(start: number): Promise<Set<number> | undefined> {
    const { low, open, graph, limits } = this;
    const successors = new Ints();
    // Three entries a level: the state, its position on `open`, and where its successors begin.
    const path = new Ints();
    for (let entering = start; entering >= 0 || path.length > 0; ) {
      if (entering >= 0) {
        if (limits.pace.due()) await limits.rest();
        const edges = graph.edgesFrom(entering);
        if (graph.isBoundary(entering)) this.cutOff = true;
        else if (constraintsOf(edges).size === 0) return new Set([entering]);
        open.push(entering);
        low[entering] = open.length;
        for (const item of [entering, open.length, successors.length]) path.push(item);
        for (const { to } of edges) if (to !== ABSENT && low[to] !== FINISHED && this.unmet(to)) successors.push(to);
        entering = -1;
      }
      const [index, position, first] = path.items.subarray(path.length - 3, path.length);
      if (successors.length > first) {
        const next = successors.items[successors.length - 1];
        if (low[next] === 0) entering = next;
        else low[index] = Math.min(low[index], low[successors.items[--successors.length]]);
        continue;
      }
      path.length -= 3;
      if (low[index] !== position) continue;
      const members = open.items.subarray(position - 1, open.length);
      if (!graph.isBoundary(index) && (await this.isFair(members))) return new Set(members);
      for (const member of members) low[member] = FINISHED;
      open.length = position - 1;
    }
    return undefined;
  }

  private async isFair(members: Int32Array): Promise<boolean> {
    // All that a component reaches is finished by now, or meets the goal and was never entered, or is inside it.
    const inside = (index: number): boolean =>
      index !== ABSENT && this.low[index] !== 0 && this.low[index] !== FINISHED;
    const neglected = constraintsOf(this.graph.edgesFrom(members[0]));
    for (const member of members) {
      if (this.limits.pace.due()) await this.limits.rest();
      const edges = this.graph.edgesFrom(member);
      const [enabled, taken] = [
        constraintsOf(edges),
        new Set(edges.flatMap(({ to, serves }) => (inside(to) ? serves : []))),
      ];
      for (const constraint of neglected)
        if (taken.has(constraint) || !enabled.has(constraint)) neglected.delete(constraint);
      if (neglected.size === 0) return true;
    }
    return false;
  }

  private lassoInto(component: ReadonlySet<number>, start: number): Lasso {
    const { graph } = this;
    const inside = (index: number): boolean => component.has(index);
    const stem = inside(start)
      ? []
      : graph.route(
          start,
          (index) => this.unmet(index),
          ({ to }) => inside(to),
        );
    const entry = stem.at(-1)?.to ?? start;
    const cycle: Edge[] = [];
    const here = (): number => cycle.at(-1)?.to ?? entry;
    for (const constraint of constraintsOf(graph.edgesFrom(entry))) {
      const settles = ({ serves, to }: Edge): boolean =>
        serves.includes(constraint) || !constraintsOf(graph.edgesFrom(to)).has(constraint);
      if (!cycle.some(settles)) cycle.push(...graph.route(here(), inside, settles));
    }
    if (here() !== entry) cycle.push(...graph.route(here(), inside, ({ to }) => to === entry));
    return { start, stem: stem.map(({ move }) => move), cycle: cycle.map(({ move }) => move) };
  }
}
