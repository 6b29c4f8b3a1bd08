import type { Move } from '../../../kernel/actions.ts';
import type { Watch } from '../../../kernel/judge.ts';
import type { State } from '../../../kernel/slots.ts';
import { actorAt } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';
import type { Limits } from '../space/limits.ts';
import type { Part } from '../space/part.ts';
import { EDGE, END, HEADER, MOVE, type Site } from '../space/site.ts';
import { ReductionInvalidated, Space, type Visitor } from '../space/space.ts';
import { Closure } from './closure.ts';
import { Product } from './product.ts';

/** An actor was called after some of its steps had been taken for private. A new space knows better. */
export class NewlyCalled extends ReductionInvalidated {}

/**
 * Partial-order reduction. Any run can be reordered so that each site's private steps come directly before its
 * next public one. So only states after a public step are stored, and each stands for every combination of what
 * the sites can reach from it privately. Those closures are walked whole, cycles included, so no step is
 * put off for ever: that is the cycle proviso.
 */
export class FusedSpace extends Space {
  private readonly closures: readonly Closure[];
  private readonly product: Product;

  constructor(system: System, limits: Limits, part: Part) {
    super(system, limits, part);
    this.closures = this.sites.map((site) => new Closure(system, site));
    this.product = new Product(this.closures, system.initial.length, limits);
  }

  override expand(visitor: Visitor): void {
    const { vector } = this.stepper;
    const { closures, product } = this;
    let group = 1;
    product.focus.set(vector);
    for (let number = 0; number < closures.length; number++) {
      const closure = closures[number];
      const { site, nodes } = closure;
      closure.restart(site.current());
      for (let at = 0; at < nodes.length; at++) {
        site.place(nodes[at], vector);
        site.place(nodes[at], product.focus);
        this.lively = false;
        this.visitNode(site, nodes[at], visitor);
        if (!this.lively) closure.stuck.push(nodes[at]);
      }
      site.place(nodes[0], vector);
      site.place(nodes[0], product.focus);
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
    if (!closure && waits && !this.system.isCut(state) && !this.goesOnElsewhere(state)) yield state.slice();
    for (const node of closure?.stuck ?? []) {
      closure.site.place(node, state);
      yield* this.stuckFrom(number + 1, state, waits || closure.waitsAt(node));
    }
  }

  override origin(): State {
    return this.product.focus.slice();
  }

  override drift(expanded: State, target: State): Move[] {
    return this.closures.flatMap((closure) => this.route(closure, expanded, target));
  }

  protected override visitEdge(site: Site, node: number, edge: number, visitor: Visitor): void {
    const { stepper, product } = this;
    const closure = this.closures[actorAt(site.slot)];
    if (!closure.hasRoom || !closure.fuses(edge)) {
      super.visitEdge(site, node, edge, visitor);
      return;
    }
    this.follow(site, edge);
    if (stepper.signals.length > 0) visitor.step(site.moves[site.nodes.items[edge + MOVE]], false);
    if (stepper.changed()) this.lively = true;
    // The next node is compiled from where the step has led, and any error there belongs to that state.
    stepper.forget();
    product.focus[site.slot] = stepper.vector[site.slot];
    product.focus[site.inboxSlot] = stepper.vector[site.inboxSlot];
    closure.include(site.current());
    site.place(node, stepper.vector);
    site.place(node, product.focus);
  }

  /** One site's private moves, from its node in `start` to its node in `target`. */
  private route(closure: Closure, start: State, target: State): Move[] {
    const { stepper } = this;
    const { site } = closure;
    const arrived = (): boolean => [site.slot, site.inboxSlot].every((slot) => stepper.vector[slot] === target[slot]);
    stepper.load(start);
    if (arrived()) return [];
    const routes = new Map<number, Move[]>([[site.current(), []]]);
    for (const [node, moves] of routes) {
      for (let at = node + HEADER; at < site.nodes.items[node + END]; at += EDGE) {
        if (!closure.fuses(at)) continue;
        const longer = [...moves, site.moves[site.nodes.items[at + MOVE]]];
        site.place(node, stepper.vector);
        this.follow(site, at);
        stepper.forget();
        if (arrived()) return longer;
        if (!routes.has(site.current())) routes.set(site.current(), longer);
      }
    }
    throw new Error('A node of a closure cannot be reached from its root.');
  }
}
