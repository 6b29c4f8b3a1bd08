import type { System } from '../../../kernel/system.ts';
import { waitingIn } from '../../../kernel/waiting.ts';
import { isDuplicating } from '../../../model/network.ts';
import { CONFINED, FAULT, FLAGS, type LocalGraph, MARK, MOVE, SIGNALLING } from '../space/local-graph.ts';

/** Private steps may go on for ever. Beyond this many nodes, they are stored like public ones. */
const MAX_SIZE = 512;

/**
 * The nodes that an actor reaches by private steps from the state being expanded.
 *
 * A step is private if it sends nothing, calls nobody, spends no budget and is no fault. Others can only add to the
 * inbox, which neither disables a private step nor changes its result, so it commutes with any later step of theirs.
 * That fails for an actor that others call, and then none of its steps is private.
 */
export class Closure {
  readonly graph: LocalGraph;
  /** The root first. Never empty. */
  readonly nodes: number[] = [];
  /** The nodes with no step but faults. */
  readonly stuck: number[] = [];
  private readonly system: System;
  private readonly duplicating: boolean;
  private called: boolean;
  private hasFused = false;
  private mark = 0;

  constructor(system: System, graph: LocalGraph) {
    this.system = system;
    this.graph = graph;
    this.duplicating = isDuplicating(system.network);
    this.called = system.outputs.called.has(graph.slot);
  }

  restart(root: number): void {
    this.nodes.length = 0;
    this.stuck.length = 0;
    // Marks are 32-bit, and a search holds fewer states than that.
    this.mark++;
    this.include(root);
  }

  get hasRoom(): boolean {
    return this.nodes.length < MAX_SIZE;
  }

  include(node: number): void {
    const { items } = this.graph.nodes;
    if (items[node + MARK] === this.mark) return;
    items[node + MARK] = this.mark;
    this.nodes.push(node);
  }

  waitsAt(node: number): boolean {
    return waitingIn(this.system.components[this.graph.slot], this.graph.nodes.items[node]).length > 0;
  }

  /** Whether an edge is private, and may be fused. */
  fuses(edge: number): boolean {
    const { nodes, moves } = this.graph;
    const flags = nodes.items[edge + FLAGS];
    if (this.called || (flags & FAULT) !== 0 || (flags & (CONFINED | SIGNALLING)) === 0) return false;
    // On a duplicating network, a resend decides whether another actor's send changes the state, which deadlock depends on.
    // So does a delivery, where the inbox marks it.
    const { slot, kind } = moves[nodes.items[edge + MOVE]].action;
    if (this.duplicating && (kind === 'resend' || this.system.components[slot].behaviour.gist)) return false;
    this.hasFused = true;
    return true;
  }

  /** Whether the actor has turned out to be called, after some of its steps were fused. */
  mistaken(): boolean {
    this.called = this.system.outputs.called.has(this.graph.slot);
    return this.called && this.hasFused;
  }
}
