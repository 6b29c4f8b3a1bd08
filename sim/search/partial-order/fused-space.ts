import type { StateWatch } from '../../kernel/judge.ts';
import type { Move, State, System } from '../../kernel/system.ts';
import { EDGE, END, HEADER, MOVE } from '../process.ts';
import { Reconsider, Space, type Visitor } from '../space.ts';
import { Closure } from './closure.ts';
import { Product } from './product.ts';

/** An actor was called after some of its steps had been taken for private. A new space knows better. */
export class NewlyCalled extends Reconsider {}

/**
 * Partial-order reduction. Any run can be reordered so that each process's private steps come directly before its
 * next public one. So only states after a public step are stored, and each stands for every combination of what
 * the processes can reach from it privately. Those closures are walked whole, cycles included, so no step is
 * put off for ever: that is the cycle proviso.
 */
export class FusedSpace extends Space {
  private readonly closures: readonly Closure[];
  private readonly product: Product;

  constructor(system: System) {
    super(system);
    this.closures = this.processes.map((process) => new Closure(system, process));
    this.product = new Product(this.closures, system.initial.length);
  }

  override expand(visitor: Visitor): void {
    const { vector } = this.stepper;
    const { closures, product } = this;
    product.focus.set(vector);
    for (let number = 0; number < closures.length; number++) {
      const closure = closures[number];
      const { process, nodes } = closure;
      closure.restart(process.current());
      for (let at = 0; at < nodes.length; at++) {
        process.place(nodes[at], vector);
        process.place(nodes[at], product.focus);
        this.expandNode(closure, nodes[at], visitor);
      }
      process.place(nodes[0], vector);
      process.place(nodes[0], product.focus);
    }
    if (this.system.outputs.called.size > 0 && closures.some((closure) => closure.mistaken())) throw new NewlyCalled();
  }

  override seek(watch: StateWatch): State | undefined {
    return this.product.seek(watch);
  }

  override deadlock(): State | undefined {
    const { closures } = this;
    if (closures.some(({ stuck }) => stuck < 0) || !closures.some(({ stuckWaiting }) => stuckWaiting)) return undefined;
    const state = this.stepper.vector.slice();
    for (const { process, stuck } of closures) process.place(stuck, state);
    return state;
  }

  override origin(): State {
    return this.product.focus.slice();
  }

  override drift(expanded: State, target: State): Move[] {
    return this.closures.flatMap((closure) => this.route(closure, expanded, target));
  }

  private expandNode(closure: Closure, node: number, visitor: Visitor): void {
    const { stepper, product } = this;
    const { process } = closure;
    this.lively = false;
    for (let at = node + HEADER; at < process.nodes.items[node + END]; at += EDGE) {
      const move = process.moves[process.nodes.items[at + MOVE]];
      const taken = this.follow(process, at);
      if (!closure.hasRoom || !closure.fuses(at)) {
        this.conclude(move, taken, visitor);
        continue;
      }
      if (stepper.signals.length > 0) visitor.step(move, false);
      if (stepper.changed()) this.lively = true;
      // The next node is compiled from where the step has led, and any error there belongs to that state.
      stepper.forget();
      product.focus[process.slot] = stepper.vector[process.slot];
      product.focus[process.slot + 1] = stepper.vector[process.slot + 1];
      closure.include(process.current());
      process.place(node, stepper.vector);
      process.place(node, product.focus);
    }
    this.spend(process, visitor);
    if (!this.lively) closure.noteStuck(node);
  }

  /** One process's private moves, from its node in `start` to its node in `target`. */
  private route(closure: Closure, start: State, target: State): Move[] {
    const { stepper } = this;
    const { process } = closure;
    const arrived = (): boolean =>
      [process.slot, process.slot + 1].every((slot) => stepper.vector[slot] === target[slot]);
    stepper.load(start);
    if (arrived()) return [];
    const routes = new Map<number, Move[]>([[process.current(), []]]);
    for (const [node, moves] of routes) {
      for (let at = node + HEADER; at < process.nodes.items[node + END]; at += EDGE) {
        if (!closure.fuses(at)) continue;
        const longer = [...moves, process.moves[process.nodes.items[at + MOVE]]];
        process.place(node, stepper.vector);
        this.follow(process, at);
        stepper.forget();
        if (arrived()) return longer;
        if (!routes.has(process.current())) routes.set(process.current(), longer);
      }
    }
    throw new Error('A node of a closure cannot be reached from its root.');
  }
}
