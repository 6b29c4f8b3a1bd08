import type { Judge } from '../../kernel/judge.ts';
import { resolveName, WeftError } from '../../model/errors.ts';
import type { ReductionReport } from '../../model/report.ts';
import { FullSpace } from './full-space.ts';
import { LiptonSpace, NewlyCalled } from './partial-order/lipton-space.ts';
import { isLocal } from './partial-order/product.ts';
import type { Limits } from './space/limits.ts';
import type { Part } from './space/part.ts';
import type { ReductionInvalidated, Space } from './space/space.ts';
import { SymmetricSpace } from './symmetry/symmetric-space.ts';

export const REDUCTIONS = ['auto', 'none', 'symmetry', 'partial-order'] as const;
export type Reduction = (typeof REDUCTIONS)[number];

type Applied = ReductionReport['applied'];

const SPACES = { none: FullSpace, symmetry: SymmetricSpace, 'partial-order': LiptonSpace };

/** Chooses a reduction, and chooses again when the search rules one out. */
export class Reductions {
  private readonly judge: Judge;
  private readonly limits: Limits;
  private readonly asked: Reduction;
  private readonly ruledOut: Map<Applied, string> = new Map();

  constructor(wanted: string, judge: Judge, limits: Limits) {
    const { system } = judge;
    const { maxDepth } = limits.options;
    this.judge = judge;
    this.limits = limits;
    this.asked = resolveName('reduction', wanted, REDUCTIONS) as Reduction;
    const [promised] = judge.promised;
    if (promised) {
      const reason = `"${promised.property.name}" is a liveness property, which can only be judged on every order of the steps`;
      this.ruleOut('symmetry', reason);
      this.ruleOut('partial-order', reason);
    }
    if (!system.spec.symmetric?.some((group) => group.length > 1)) {
      this.ruleOut('symmetry', 'the model declares no interchangeable actors');
    }
    if (maxDepth !== undefined)
      this.ruleOut('partial-order', 'it takes several steps at once, so it cannot count them for max-depth');
    if (judge.constraints.length > 0)
      this.ruleOut('partial-order', 'it takes several steps at once, so it cannot stop at a constraint');
    if (!system.mergesRepresentations && system.hasRepresentations)
      this.ruleOut('symmetry', 'the order of keys, or the identity of objects, matters to the model');
    const global = judge.onStates.find((watch) => !isLocal(watch));
    if (global && this.asked === 'auto') {
      this.ruleOut(
        'partial-order',
        `"${global.property.name}" looks at the whole system and not at single actors, so the reduction would save no time`,
      );
    }
  }

  get applied(): Applied {
    if (this.asked !== 'auto') return this.asked;
    return (['symmetry', 'partial-order'] as const).find((name) => !this.ruledOut.has(name)) ?? 'none';
  }

  get report(): ReductionReport {
    const { applied } = this;
    const others = this.asked === 'auto' ? (['symmetry', 'partial-order'] as const) : [];
    const notes = others
      .filter((name) => name !== applied)
      .map((name) => `No ${name} reduction: ${this.ruledOut.get(name) ?? 'it is not combined with symmetry'}.`);
    if (applied === 'partial-order')
      notes.push('Steps that affect only their own actor are checked, but left out of the counts.');
    return { applied, notes };
  }

  spaceFor(part: Part): Space {
    if (part.length > 0) this.ruleOut('symmetry', 'the search is split into parts, which tell the actors apart');
    return new SPACES[this.applied](this.judge.system, this.limits, part);
  }

  /** Whether the search can start again: without this reduction or, if it has only learned more, with it. */
  withdraw(cause: ReductionInvalidated): boolean {
    if (this.applied === 'none') return false;
    if (!(cause instanceof NewlyCalled)) this.ruleOut(this.applied, cause.message);
    return true;
  }

  private ruleOut(name: Applied, reason: string): void {
    if (name === this.asked)
      throw new WeftError(`The ${name} reduction cannot be used: ${reason}.`, { code: 'unsound-reduction' });
    if (!this.ruledOut.has(name)) this.ruledOut.set(name, reason);
  }
}
