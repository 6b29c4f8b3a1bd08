import type { Move } from '../../../kernel/actions.ts';
import type { Watch } from '../../../kernel/judge.ts';
import type { State } from '../../../kernel/slots.ts';
import { actorAt } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';
import type { Limits } from '../space/limits.ts';
import { EDGE, END, HEADER, type LocalGraph, MOVE } from '../space/local-graph.ts';
import type { Part } from '../space/part.ts';
import { ReductionInvalidated, Space, type Visitor } from '../space/space.ts';
import { Closure } from './closure.ts';
import { Product } from './product.ts';

/** An actor was called after some of its steps had been taken for private. A new space knows better. */
export class NewlyCalled extends ReductionInvalidated {}

/**
 * Partial-order reduction. Any run can be reordered so that each actor's private steps come directly before its
 * next public one. So only states after a public step are stored, and each stands for every combination of what
 * the actors can reach from it privately. Those closures are walked whole, cycles included, so no step is
 * put off for ever: that is the cycle proviso.
 */
export class LiptonSpace extends Space {
  private readonly closures: readonly Closure[];
  private readonly product: Product;

  constructor(system: System, limits: Limits, part: Part) {
    super(system, limits, part);
    this.closures = this.graphs.map((graph) => new Closure(system, graph));
    this.product = new Product(this.closures, system.initial.length, limits);
  }

  override expand(visitor: Visitor): void {
    const { vector } = this.stepper;
    const { closures, product } = this;
    let group = 1;
    product.focus.set(vector);
    for (let number = 0; number < closures.length; number++) {
      const closure = closures[number];
      const { graph, nodes } = closure;
      closure.restart(graph.current());
      for (let at = 0; at < nodes.length; at++) {
        graph.place(nodes[at], vector);
        graph.place(nodes[at], product.focus);
        this.lively = false;
        this.visitNode(graph, nodes[at], visitor);
        if (!this.lively) closure.stuck.push(nodes[at]);
      }
      graph.place(nodes[0], vector);
      graph.place(nodes[0], product.focus);
      group *= nodes.length;
    }
    this.largestGroup = Math.max(this.largestGroup ?? 1, Math.min(group, Number.MAX_SAFE_INTEGER));
    if (this.system.outputs.called.size > 0 && closures.some((closure) => closure.mistaken())) throw new NewlyCalled();
  }

  override seek(watch: Watch): State | undefined {
    return this.product.seek(watch);
  }

  override stuck(): Iterable<State> | undefined {
    const { closures } = this;
    if (closures.some(({ stuck }) => stuck.length === 0)) return undefined;
    const waits = closures.some((closure) => closure.stuck.some((node) => closure.waitsAt(node)));
    return waits ? this.stuckFrom(0, this.stepper.vector.slice(), false) : undefined;
  }

  private *stuckFrom(number: number, state: State, waits: boolean): Generator<State> {
    const closure = this.closures[number];
    this.limits.tick();
    if (!closure && waits && !this.system.isTruncated(state) && !this.goesOnElsewhere(state)) yield state.slice();
    for (const node of closure?.stuck ?? []) {
      closure.graph.place(node, state);
      yield* this.stuckFrom(number + 1, state, waits || closure.waitsAt(node));
    }
  }

  override origin(): State {
    return this.product.focus.slice();
  }

  override drift(expanded: State, target: State): Move[] {
    return this.closures.flatMap((closure) => this.route(closure, expanded, target));
  }

  protected override visitEdge(graph: LocalGraph, node: number, edge: number, visitor: Visitor): void {
    const { stepper, product } = this;
    const closure = this.closures[actorAt(graph.slot)];
    if (!closure.hasRoom || !closure.fuses(edge)) {
      super.visitEdge(graph, node, edge, visitor);
      return;
    }
    this.follow(graph, edge);
    if (stepper.signals.length > 0) visitor.step(graph.moves[graph.nodes.items[edge + MOVE]], false);
    if (stepper.changed()) this.lively = true;
    // The next node is compiled from where the step has led, and any error there belongs to that state.
    stepper.forget();
    product.focus[graph.slot] = stepper.vector[graph.slot];
    product.focus[graph.inboxSlot] = stepper.vector[graph.inboxSlot];
    closure.include(graph.current());
    graph.place(node, stepper.vector);
    graph.place(node, product.focus);
  }

  /** One actor's private moves, from its node in `start` to its node in `target`. */
  private route(closure: Closure, start: State, target: State): Move[] {
    const { stepper } = this;
    const { graph } = closure;
    const arrived = (): boolean => [graph.slot, graph.inboxSlot].every((slot) => stepper.vector[slot] === target[slot]);
    stepper.load(start);
    if (arrived()) return [];
    const routes = new Map<number, Move[]>([[graph.current(), []]]);
    for (const [node, moves] of routes) {
      for (let at = node + HEADER; at < graph.nodes.items[node + END]; at += EDGE) {
        if (!closure.fuses(at)) continue;
        const longer = [...moves, graph.moves[graph.nodes.items[at + MOVE]]];
        graph.place(node, stepper.vector);
        this.follow(graph, at);
        stepper.forget();
        if (arrived()) return longer;
        if (!routes.has(graph.current())) routes.set(graph.current(), longer);
      }
    }
    throw new Error('A node of a closure cannot be reached from its root.');
  }
}
