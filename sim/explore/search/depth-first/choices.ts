// The steps from one state: which are enabled, and which of them depart from the plain schedule. Each is worked out only
// when it is asked for, since to take a step may run a program's code.
import type { State } from '../../../kernel/slots.ts';
import type { Taken } from '../../../kernel/system.ts';
import type { Touch } from './accesses.ts';
import { type Group, type Offer, rankOf } from './tasks.ts';

/** An enabled step. It has no `touch` in a search without footprints. */
export interface Edge extends Taken {
  readonly offer: Offer;
  readonly group: Group;
  readonly touch?: Touch;
}

export type Take = (state: State, offer: Offer, group: Group) => Edge[];

export class Choices {
  readonly groups: readonly Group[];
  /** The task that the plain schedule goes on with. Undefined if nothing but a fault can change the state. */
  readonly key: Group | undefined;
  /** Whether that task is of the actor that ran last, so that to leave the actor is a preemption. */
  readonly continues: boolean;
  /** The tasks with a step that there is no preemption left for, and that has therefore not been worked out. */
  readonly cutShort: Set<Group> = new Set();
  private readonly isSpent: boolean;
  private readonly state: State;
  private readonly take: Take;
  private readonly edges: Map<Group, Edge[]> = new Map();

  constructor(state: State, groups: readonly Group[], last: number, left: number, take: Take) {
    this.isSpent = left === 0;
    this.state = state;
    this.groups = groups;
    this.take = take;
    this.key = groups.find((group) => this.leadsOn(group));
    this.continues = this.key?.actor === last && !this.key.isLast;
  }

  edgesOf(group: Group): readonly Edge[] {
    let edges = this.edges.get(group);
    if (!edges) {
      edges = [];
      for (const offer of group.offers) {
        const fuses = offer.task?.fuses;
        if (fuses !== undefined && edges.some((edge) => edge.offer.task?.way === fuses)) continue;
        const isLater = rankOf(offer) > group.rank && offer.move.action.role !== 'fault';
        if (this.isSpent && isLater && edges.length > 0) this.cutShort.add(group);
        else edges.push(...this.take(this.state, offer, group));
      }
      this.edges.set(group, edges);
    }
    return edges;
  }

  /** In preemptions, of a step that is enabled. Without an offer, of the task's cheapest. */
  costOf(group: Group, offer = group.offers[0]): number {
    const { key } = this;
    const { role, rule } = offer.move.action;
    // A fault that no parameter has asked for, such as the millisecond that passes by itself, is a departure too.
    if (role === 'fault') return Number(rule.declared === false);
    if (!key) return 0;
    const mayBeAnyActor = !this.continues && !group.isLast && !offer.task?.waitsItsTurn;
    if (group.isLast !== key.isLast || (!mayBeAnyActor && group.actor !== key.actor)) return 1;
    const isAhead = (other: Group): boolean =>
      other.actor === group.actor && other.rank < rankOf(offer) && (other === group || this.leadsOn(other));
    return Number(this.groups.some(isAhead));
  }

  /** Whether a task has a step that is free of charge, or any step if there is `left` to spend. */
  affords(group: Group, left: number): boolean {
    return this.costOf(group) <= left || group.offers.some(({ move }) => move.action.role === 'fault');
  }

  private leadsOn(group: Group): boolean {
    return (
      !group.isFault && this.edgesOf(group).some(({ changed, offer }) => changed && offer.move.action.role !== 'fault')
    );
  }
}
