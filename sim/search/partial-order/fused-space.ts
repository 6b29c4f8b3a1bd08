import type { StateWatch } from '../../system/judge.ts';
import type { Move, State, System } from '../../system/system.ts';
import { ENTRY, type Menu } from '../menu.ts';
import { Reconsider, Space, type Visitor } from '../space.ts';
import type { Store } from '../store.ts';
import { EDGE, Process, PUBLIC } from './process.ts';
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
  private readonly processes: readonly Process[];
  private readonly product: Product;
  /** For each process, a node where it has no step but faults, and one where it is also waiting; or -1. */
  private readonly stuck: Int32Array;
  private readonly stuckWaiting: Int32Array;
  private callees: number;

  constructor(system: System) {
    super(system);
    this.processes = system.ids.map((_, actor) => new Process(system, actor * 2, this.menus));
    this.product = new Product(this.processes);
    this.stuck = new Int32Array(this.processes.length);
    this.stuckWaiting = new Int32Array(this.processes.length);
    this.callees = system.outputs.called.size;
  }

  override expand(visitor: Visitor): void {
    const { vector } = this.stepper;
    const { processes, product, system } = this;
    for (let number = 0; number < processes.length; number++) {
      const process = processes[number];
      const { closure } = process;
      process.startClosure(process.nodeIn(vector));
      this.stuck[number] = this.stuckWaiting[number] = -1;
      for (let at = 0; at < closure.length; at++) {
        const node = closure[at];
        product.focus(number, node);
        process.place(node, vector);
        if (this.expandNode(process, node, visitor)) continue;
        this.stuck[number] = node;
        if (system.components[process.slot].shellOf(vector[process.slot]).waiting) this.stuckWaiting[number] = node;
      }
      process.place(closure[0], vector);
    }
    if (system.outputs.called.size !== this.callees) this.noteCallees();
  }

  override keep(store: Store, parent: number): void {
    store.offer(this.stepper.vector, parent);
  }

  override seek(watch: StateWatch): State | undefined {
    return this.product.seek(watch, this.stepper.vector);
  }

  override deadlock(): State | undefined {
    const { stuck, stuckWaiting } = this;
    if (stuck.includes(-1) || stuckWaiting.every((node) => node < 0)) return undefined;
    const state = this.stepper.vector.slice();
    this.processes.forEach((process, at) => {
      process.place(stuckWaiting[at] < 0 ? stuck[at] : stuckWaiting[at], state);
    });
    return state;
  }

  override origin(expanded: State): State {
    return this.product.focused(expanded);
  }

  override drift(expanded: State, target: State): Move[] {
    return this.processes.flatMap((process) => process.route(process.nodeIn(expanded), process.nodeIn(target)));
  }

  /** Whether the node has a step, other than a fault, that changes the state. */
  private expandNode(process: Process, node: number, visitor: Visitor): boolean {
    const { vector } = this.stepper;
    const start = process.edgesAt(node);
    const edges = process.edges.items;
    let lively = false;
    for (let at = start + 1, end = edges[start]; at < end; at += EDGE) {
      const target = edges[at + 2];
      const leads = target === PUBLIC || !process.include(target);
      if (target !== PUBLIC && target !== node) lively = true;
      if (leads || edges[at + 3] === 1)
        lively = this.take(process.free[edges[at]], edges[at + 1], leads, visitor) || lively;
    }
    for (const menu of process.budgeted) {
      if (!this.system.affords(vector, menu.budgetSlot)) continue;
      const first = menu.listAt(vector[menu.slot]);
      for (let at = first + 1, end = menu.lists.items[first]; at < end; at += ENTRY) {
        lively = this.take(menu, at, true, visitor) || lively;
      }
    }
    return lively;
  }

  private take(menu: Menu, at: number, leads: boolean, visitor: Visitor): boolean {
    const { stepper } = this;
    const list = menu.lists.items;
    let lively = false;
    if (stepper.perform(menu.slot, list[at + 1], list[at + 2], menu.budgetSlot)) {
      const move = menu.moves[list[at]];
      const changed = stepper.changed();
      move.source.fired = true;
      lively = changed && move.source.role !== 'fault';
      visitor.step(move, leads && changed);
    }
    stepper.undo();
    return lively;
  }

  private noteCallees(): void {
    const called = [...this.system.outputs.called].slice(this.callees);
    this.callees += called.length;
    if (called.some((slot) => this.processes[slot >> 1].hasPrivateSteps)) throw new NewlyCalled();
  }
}
