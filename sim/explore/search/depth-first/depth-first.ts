// The search for programs, whose steps belong to tasks (kernel/footprint.ts). It walks depth first, in the order of the
// plain schedule, and leaves out runs in two ways.
//
// Footprints. From each state it takes the steps of one task, and learns what the runs beyond them touch (future.ts). If
// something that conflicts with those steps can happen while the task stands still, it adds a task that leads there, and
// so on until nothing is left. The tasks are then a persistent set (Godefroid, 1996), found as in dynamic partial-order
// reduction (Flanagan and Godefroid, POPL 2005). Every signal and every end of a run stays within reach.
//
// A bound on preemptions (Musuvathi and Qadeer, PLDI 2007). To reorder independent steps can cost a preemption (Coons et
// al., OOPSLA 2013). So where the bound has cut runs off, footprints spare only one thing: to preempt an actor just before
// a step that conflicts with nothing. The same preemption just after that step costs no more.
import type { Move } from '../../../kernel/actions.ts';
import type { Finding, Judge } from '../../../kernel/judge.ts';
import { type State, sameState } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';
import { ModelError, reachedBy } from '../../../model/errors.ts';
import type { Step } from '../../../model/scenario.ts';
import { ReductionInvalidated } from '../space/space.ts';
import type { Accesses, Touch } from './accesses.ts';
import { Choices, type Edge, type Take } from './choices.ts';
import { type Branch, type Future, Futures, NO_FUTURE } from './future.ts';
import type { Group, Tasks } from './tasks.ts';

const NOBODY = -1;
/** Of a visited state with its future, for a search that cannot measure its memory. */
const NODE_BYTES = 400;

/** What the search from a state has come to. */
interface Visit {
  readonly future: Future;
  /** The preemptions that were left to spend. Infinite if the bound cut nothing off. */
  readonly left: number;
}

interface Node {
  whole?: Visit;
  /** The visits that the bound has cut short, by one more than the actor that ran last. */
  bounded?: Visit[];
}

/** Yields the search of each successor that it needs, and is sent the result. So no run is too long for the stack. */
type Visiting = Generator<Visiting, Visit, Visit>;

/** A state's steps, while they are being tried. */
interface Expansion {
  readonly choices: Choices;
  readonly last: number;
  readonly left: number;
  readonly tried: Set<Group>;
  readonly branches: Branch[];
  isWhole: boolean;
}

export class DepthFirst {
  readonly witnessed: Set<string> = new Set();
  /** For each constraint, the number of states from which it has kept the search from going on. */
  readonly cutOff: Map<string, number> = new Map();
  /** By line of code, how often a step that it asked for was tried in place of another. */
  readonly alternatives: Map<string, number> = new Map();
  transitions = 0;
  depth = 0;
  failure: { property: string; steps: Step[] } | undefined;
  /** Whether the bound has kept it from some step. */
  hasLeftOut = false;
  private readonly judge: Judge;
  private readonly system: System;
  private readonly tasks: Tasks;
  private readonly accesses: Accesses | undefined;
  private readonly futures: Futures;
  private readonly nodes: Map<string, Node> = new Map();
  private stack: Visiting[] = [];
  private path: Edge[] = [];
  private attempt: Move | undefined;
  private returned: Visit | undefined;

  /** Without `accesses`, no step is taken to be independent of another. */
  constructor(judge: Judge, tasks: Tasks, accesses: Accesses | undefined) {
    this.judge = judge;
    this.system = judge.system;
    this.tasks = tasks;
    this.accesses = accesses;
    this.futures = new Futures(judge.system.ids.length);
  }

  get states(): number {
    return this.nodes.size;
  }

  get bytes(): number {
    return this.nodes.size * NODE_BYTES;
  }

  /** The steps that lead to the state that it is at. */
  get length(): number {
    return this.path.length;
  }

  /** Begins a search of the runs with at most so many preemptions. What an earlier one has finished stays finished. */
  begin(preemptions: number): void {
    const { initial, initialSignals } = this.system;
    this.hasLeftOut = false;
    this.path = [];
    this.stack = [this.visit(initial, NOBODY, preemptions)];
    this.judge.inSignals(initialSignals, () => initial, this.found);
  }

  /** Goes on to the next state. False once the search is over, or has a `failure`. */
  advance(): boolean {
    const { stack } = this;
    try {
      while (stack.length > 0 && !this.failure) {
        const next = stack[stack.length - 1].next(this.returned as Visit);
        if (!next.done) return stack.push(next.value) > 0;
        this.returned = next.value;
        stack.pop();
      }
    } catch (error) {
      throw error instanceof ModelError ? reachedBy(error, () => this.stepsSoFar(this.attempt)) : error;
    }
    // A state that was cut short at first may have been searched whole later.
    if (!this.failure && this.returned?.left === Infinity) this.hasLeftOut = false;
    return false;
  }

  private *visit(state: State, last: number, left: number): Visiting {
    const name = Reflect.apply(String.fromCharCode, undefined, new Uint16Array(state.buffer));
    const known = this.nodes.get(name);
    const earlier = known?.whole ?? known?.bounded?.[last + 1];
    if (earlier && earlier.left >= left) {
      if (earlier.future === OPEN && this.accesses) throw new ReductionInvalidated('a run comes back to a state');
      this.hasLeftOut ||= earlier.left < Infinity && earlier.future !== OPEN;
      return earlier.future === OPEN ? { future: NO_FUTURE, left: 0 } : earlier;
    }
    const node = known ?? {};
    if (!known) this.nodes.set(name, node);
    this.depth = Math.max(this.depth, this.path.length);
    const record = (visit: Visit): Visit => {
      if (visit.left === Infinity) Object.assign(node, { whole: visit, bounded: undefined });
      else node.bounded = Object.assign(node.bounded ?? [], { [last + 1]: visit });
      return visit;
    };
    if (!known && !this.observe(state)) return record({ future: NO_FUTURE, left: Infinity });
    record({ future: OPEN, left });
    const choices = new Choices(state, this.tasks.in(state, last), last, left, this.take);
    const [plain] = choices.key ? choices.edgesOf(choices.key) : [];
    if (!plain || this.system.alike(state, plain.state)) this.judge.inDeadlocks(this.judge.sceneOf(state), this.found);
    const expansion: Expansion = { choices, last, left, tried: new Set(), branches: [], isWhole: true };
    const isPersistent = choices.key && (yield* this.tryPersistent(state, expansion, choices.key));
    const isSettled = expansion.isWhole || (choices.continues && this.hasOnlyKey(expansion));
    if (!isPersistent || !isSettled) for (const group of choices.groups) yield* this.tryGroup(expansion, group);
    const names = choices.groups.map((group) => group.name);
    const future = this.accesses ? this.futures.gather(names, expansion.branches) : NO_FUTURE;
    return record({ future, left: expansion.isWhole ? Infinity : left });
  }

  private hasOnlyKey({ tried, choices }: Expansion): boolean {
    const key = choices.key as Group;
    const isPlain = (group: Group): boolean => group === key || group.isFault;
    // A step that gives another actor something to do may put it ahead of a third, whose turn then costs a preemption.
    const started = choices.edgesOf(key).flatMap(({ touch }) => touch?.starts ?? []);
    if (started.some((name) => name % this.system.ids.length !== key.actor)) return false;
    return [...tried].every(isPlain) && choices.groups.every((group) => isPlain(group) || choices.costOf(group) > 0);
  }

  /** Tries the key task, and others until none is left that could lead to a conflict. False if that needs them all. */
  private *tryPersistent(state: State, expansion: Expansion, key: Group): Generator<Visiting, boolean, Visit> {
    const { accesses, futures, tasks } = this;
    const { choices, tried, branches } = expansion;
    const isGlobal = (group: Group): boolean => choices.edgesOf(group).some(({ touch }) => touch?.isGlobal);
    if (!accesses || choices.groups.length === 1 || accesses.isExposed(state)) return false;
    // A step that belongs to no task may be disabled by another, with no sign of that but in the step itself.
    if (choices.groups.some((group) => group.name < 0 && isGlobal(group))) return false;
    for (let next: Group | undefined = key; next; ) {
      if (!expansion.isWhole && !next.isFault) return false;
      if (isGlobal(next) || choices.edgesOf(next).length === 0) return false;
      yield* this.tryGroup(expansion, next);
      if (!branches[0]?.isKey || (!expansion.isWhole && !choices.continues)) return false;
      const edges = [...tried].flatMap((group) => choices.edgesOf(group));
      const others = choices.groups.filter((group) => !tried.has(group));
      let conflicts = 0n;
      for (const { touch } of edges) conflicts |= accesses.conflictsOf(touch as Touch);
      for (const { name } of tried) conflicts &= futures.without(name, branches[0]);
      const isDisabled = (group: Group): boolean =>
        edges.some((edge) => !edge.touch?.kills.includes(group.actor) && !tasks.has(edge.state, group));
      const leadsThere = ({ name }: Group): boolean => (conflicts & ~futures.without(name, branches[0])) !== 0n;
      next = others.find(isDisabled) ?? (conflicts === 0n ? undefined : others.find(leadsThere));
      if (!next && conflicts !== 0n) return false;
    }
    return true;
  }

  private *tryGroup(expansion: Expansion, group: Group): Generator<Visiting, void, Visit> {
    const { choices, last, left, tried, branches } = expansion;
    if (tried.has(group)) return;
    tried.add(group);
    // Once it is known that runs are left out, steps that are out of reach need not even be worked out.
    if (!expansion.isWhole && this.hasLeftOut && !choices.affords(group, left)) return;
    const edges = choices.edgesOf(group);
    if (choices.cutShort.has(group)) [expansion.isWhole, this.hasLeftOut] = [false, true];
    for (const [at, edge] of edges.entries()) {
      const { offer, touch, signals, state } = edge;
      const cost = left === Infinity ? 0 : choices.costOf(group, offer);
      if (cost > left) {
        expansion.isWhole = false;
        this.hasLeftOut = true;
        continue;
      }
      const line = group === choices.key && at === 0 ? undefined : offer.task?.line;
      if (line) this.alternatives.set(line, (this.alternatives.get(line) ?? 0) + 1);
      this.path.push(edge);
      this.judge.inSignals(signals, () => state, this.found);
      const ran = offer.move.action.role === 'fault' ? last : group.actor;
      const visit = edge.changed ? yield this.visit(state, ran, left - cost) : undefined;
      this.path.pop();
      if (!visit) continue;
      this.transitions++;
      expansion.isWhole &&= visit.left === Infinity;
      // What waits for calm cannot come before a step that is under way, and so races with none.
      if (!touch || offer.task?.awaitsCalm) continue;
      branches.push({ name: group.name, touch, future: visit.future, isKey: group === choices.key && at === 0 });
    }
  }

  private readonly take: Take = (state, offer, group) => {
    const { system, accesses } = this;
    const { action } = offer.move;
    if (!system.affords(state, action.budgetSlot)) return [];
    this.attempt = offer.move;
    const edges = system.unfork(state, [offer.move]).flatMap((move) => {
      const taken = accesses ? accesses.take(state, move, group) : system.take(state, move);
      action.fired ||= taken !== undefined;
      return taken ? { ...taken, offer: move === offer.move ? offer : { ...offer, move }, group } : [];
    });
    this.attempt = undefined;
    return edges;
  };

  /** Judges a new state. False if a constraint keeps the search from going on from it. */
  private observe(state: State): boolean {
    const { judge } = this;
    for (const finding of judge.observe(state, [], false)) this.found(finding);
    const isBounded = judge.constraints.length > 0 && this.system.hasStarted(state);
    const boundary = isBounded ? judge.boundaryOf(judge.sceneOf(state)) : undefined;
    if (boundary !== undefined) this.cutOff.set(boundary, (this.cutOff.get(boundary) ?? 0) + 1);
    return boundary === undefined;
  }

  private readonly found = ({ property }: Finding): void => {
    if (property.kind === 'sometimes') this.witnessed.add(property.name);
    else this.failure ??= { property: property.name, steps: this.stepsSoFar() };
  };

  /** A call and its answer are searched as two steps. Where nothing falls between them, they are shown as one. */
  private stepsSoFar(attempt?: Move): Step[] {
    const { path, system } = this;
    const moves: Move[] = [];
    for (let at = 0; at < path.length; at++) {
      const { offer, group } = path[at];
      const [before, next] = [path[at - 1]?.state ?? system.initial, path[at + 1]];
      const way = next?.group.name === group.name ? offer.task?.way : undefined;
      const fused = way === undefined ? undefined : group.offers.find(({ task }) => task?.fuses === way);
      const taken = fused && system.take(before, fused.move);
      if (taken && sameState(taken.state, next.state)) at++;
      moves.push(taken && sameState(taken.state, next.state) ? fused.move : offer.move);
    }
    return [...system.stepsOf(moves), ...(attempt ? [attempt.step] : [])];
  }
}

/** Marks a state that is being searched. */
const OPEN: Future = { all: 0n, sets: [] };
