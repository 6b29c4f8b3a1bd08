// What a search walks and where it keeps it. A space lists the steps from a state, out of tables that are compiled once
// for each local state (site.ts, move-table.ts). The visited states are packed into bits (store.ts, layout.ts). A space
// may be narrowed to one part of the runs (part.ts), and limits.ts ends a search at a bound.
import type { Move } from '../../../kernel/actions.ts';
import type { Scene, Watch } from '../../../kernel/judge.ts';
import type { State } from '../../../kernel/slots.ts';
import { slotOfActor } from '../../../kernel/slots.ts';
import { NO_BUDGET, type Stepper } from '../../../kernel/stepper.ts';
import type { System } from '../../../kernel/system.ts';
import { Ledger } from './ledger.ts';
import type { Limits } from './limits.ts';
import {
  CONFINED,
  EDGE,
  END,
  FLAGS,
  HEADER,
  LocalGraph,
  MOVE,
  NEXT,
  NEXT_ACTOR,
  NEXT_INBOX,
  OUTPUTS,
  STUTTERS,
} from './local-graph.ts';
import { ROW, tablesOf } from './move-table.ts';
import type { Part } from './part.ts';
import type { Store } from './store.ts';

/** Sees each step while the stepper still holds its result and its signals. */
export interface Visitor {
  /** `leads` is whether the result is a state to store. */
  step(move: Move, leads: boolean): void;
}

/** Thrown when a reduction finds that what it assumed is false. The search starts again. */
export class ReductionInvalidated extends Error {}

/**
 * The graph that the search walks. As it stands, it is the whole state space. A reduction overrides parts of it,
 * and then a stored state stands for many.
 */
export abstract class Space implements Scene {
  readonly system: System;
  /** The steps that the part leaves to others are not taken. */
  readonly part: Part;
  readonly ledger: Ledger = new Ledger();
  protected readonly graphs: readonly LocalGraph[];
  protected readonly stepper: Stepper;
  protected readonly limits: Limits;
  /** The most states that one stored state has stood for, where that is known. */
  largestGroup: number | undefined;
  /** Whether the last expansion met a step, other than a fault, that changes the state. */
  protected lively = false;
  /** Set when an expansion meets a progress step that changes the state. The search clears it. */
  progresses = false;
  private stuttered = false;

  /** With `everyStep`, the steps that change nothing are visited too. */
  constructor(system: System, limits: Limits, part: Part, everyStep = false) {
    this.system = system;
    this.limits = limits;
    this.part = part;
    const tables = tablesOf(system, part, this.ledger);
    this.graphs = system.ids.map((_, actor) => new LocalGraph(system, slotOfActor(actor), tables, everyStep));
    this.stepper = system.stepper;
  }

  /** A space of the same kind. */
  within(part: Part, limits: Limits): Space {
    return Reflect.construct(this.constructor, [this.system, limits, part]);
  }

  /** Puts a stored state in the stepper. The search opens each in turn, from the first. */
  open(store: Store, index: number): void {
    store.open(index, this.stepper.vector);
  }

  /** Takes every step from the state in the stepper, and leaves that state there. With a `store`, see `visitEdge`. */
  expand(visitor: Visitor, store?: Store): void {
    const { graphs } = this;
    this.lively = false;
    this.stuttered = false;
    for (let index = 0; index < graphs.length; index++)
      this.visitNode(graphs[index], graphs[index].current(), visitor, store);
  }

  /** After `expand`: whether some step changes nothing. It can serve a fairness constraint all the same. */
  stutters(): boolean {
    return this.stuttered || this.graphs.some((graph) => graph.nodes.get(graph.current() + STUTTERS) === 1);
  }

  /** Stores the result of the step being visited. */
  keep(store: Store): void {
    store.offer(this.representative(this.stepper.vector));
  }

  /** The stored state that stands for this one. */
  representative(state: State): State {
    return state;
  }

  /** After `expand`: a state, among those that the expanded one stands for, in which the watch finds what it seeks. */
  seek({ predicate, sought }: Watch): State | undefined {
    return predicate.test(this.stepper.vector) === sought ? this.stepper.vector.slice() : undefined;
  }

  /** After `expand`: likewise, those that are stuck. */
  stuck(): Iterable<State> | undefined {
    const { vector } = this.stepper;
    if (this.lively || this.system.waiting(vector).length === 0) return undefined;
    const state = vector.slice();
    return this.goesOnElsewhere(state) ? undefined : [state];
  }

  /** The state from which the step being visited starts, or in which a model has just thrown. */
  origin(expanded: State): State {
    return expanded;
  }

  /** The steps from an expanded state to one that it stands for. */
  drift(_expanded: State, _target: State): Move[] {
    return [];
  }

  /** Throws ReductionInvalidated unless all that the search has seen bears the reduction out. */
  audit(): void {}

  /** Whether a step that is left to another part leads on from a state, which is then no deadlock. */
  protected goesOnElsewhere(state: State): boolean {
    const { system, stepper, part } = this;
    const slots = part.flatMap(({ budget, spent }) => {
      const slot = system.budgetSlots.get(budget) as number;
      return state[slot] === spent ? slot : [];
    });
    if (slots.length === 0) return false;
    const held = stepper.vector.slice();
    const move = system.firstChange(state, ({ role, budgetSlot }) => role !== 'fault' && slots.includes(budgetSlot));
    stepper.load(held);
    return move !== undefined;
  }

  protected visitNode(graph: LocalGraph, node: number, visitor: Visitor, store?: Store): void {
    for (let at = node + HEADER, end = graph.nodes.items[node + END]; at < end; at += EDGE) {
      this.visitEdge(graph, node, at, visitor, store);
    }
    if (graph.budgeted.length > 0) this.spend(graph, visitor);
  }

  /** Given a `store`, a space may put the result of a step without signals straight into it, past the visitor. */
  protected visitEdge(graph: LocalGraph, _node: number, edge: number, visitor: Visitor, _store?: Store): void {
    this.conclude(graph.moves[graph.nodes.items[edge + MOVE]], this.follow(graph, edge), visitor);
  }

  /** Leaves the result of an edge in the stepper. False if it is blocked. */
  protected follow(graph: LocalGraph, edge: number): boolean {
    const { stepper } = this;
    const nodes = graph.nodes.items;
    if ((nodes[edge + FLAGS] & CONFINED) === 0) {
      const { slot } = graph.moves[nodes[edge + MOVE]].action;
      return stepper.execute(slot, nodes[edge + NEXT], nodes[edge + OUTPUTS], NO_BUDGET);
    }
    stepper.write(graph.slot, nodes[edge + NEXT_ACTOR]);
    stepper.write(graph.inboxSlot, nodes[edge + NEXT_INBOX]);
    return true;
  }

  /** Shows the step in the stepper to the visitor, and takes it back. */
  protected conclude(move: Move, taken: boolean, visitor: Visitor): void {
    const { stepper } = this;
    if (taken) {
      const { action } = move;
      const changed = stepper.changed();
      action.fired = true;
      if (changed && action.role !== 'fault') this.lively = true;
      if (changed && action.role === 'progress') this.progresses = true;
      this.stuttered ||= !changed;
      visitor.step(move, changed);
    }
    const { fork } = stepper;
    stepper.undo();
    if (fork) this.concludeForks(move, visitor);
  }

  private concludeForks(move: Move, visitor: Visitor): void {
    const { system, stepper } = this;
    const state = stepper.vector.slice();
    for (const way of system.unfork(state, [move])) this.conclude(way, system.apply(state, way), visitor);
    stepper.load(state);
  }

  private spend({ budgeted }: LocalGraph, visitor: Visitor): void {
    const { stepper } = this;
    for (let index = 0; index < budgeted.length; index++) {
      const { slot, budgetSlot, narrowed } = budgeted[index];
      if (!this.system.affords(stepper.vector, budgetSlot)) continue;
      const spent = stepper.vector[budgetSlot];
      const table = (spent < narrowed.length && narrowed[spent]) || budgeted[index];
      const start = table.listAt(stepper.vector[slot]);
      const list = table.lists.items;
      for (let at = start + 1, end = list[start]; at < end; at += ROW) {
        this.conclude(table.moves[list[at]], stepper.execute(slot, list[at + 1], list[at + 2], budgetSlot), visitor);
      }
    }
  }
}
