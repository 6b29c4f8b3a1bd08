import type { Judge } from '../../kernel/judge.ts';
import { resolveName, WeftError } from '../../model/errors.ts';
import type { ReductionReport } from '../../model/report.ts';
import { Accesses, NewlyRevealed } from './depth-first/accesses.ts';
import { hasSchedule } from './depth-first/grader.ts';
import { FullSpace } from './full-space.ts';
import { LiptonSpace, NewlyCalled } from './partial-order/lipton-space.ts';
import { isLocal } from './partial-order/product.ts';
import { type Extent, type Outcome, search, searchDepthFirst } from './search.ts';
import type { Limits } from './space/limits.ts';
import type { Part } from './space/part.ts';
import type { ReductionInvalidated, Space } from './space/space.ts';
import { SymmetricSpace } from './symmetry/symmetric-space.ts';

export const REDUCTIONS = ['auto', 'none', 'symmetry', 'partial-order'] as const;
export type Reduction = (typeof REDUCTIONS)[number];

type Applied = ReductionReport['applied'];

const SPACES = { none: FullSpace, symmetry: SymmetricSpace, 'partial-order': LiptonSpace };

const BY_FOOTPRINTS = 'Steps whose footprints do not conflict were tried in one order.';

/** Chooses a reduction, and chooses again when the search rules one out. */
export class Reductions {
  private readonly judge: Judge;
  private readonly limits: Limits;
  private readonly asked: Reduction;
  private readonly ruledOut: Map<Applied, string> = new Map();
  /** A program's partial-order reduction is by footprints, unless this says why not. Other systems fuse private steps. */
  private withoutFootprints: string | undefined;
  private readonly isProgram: boolean;
  private readonly revealed: Set<string> = new Set();

  constructor(wanted: string, judge: Judge, limits: Limits) {
    const { system } = judge;
    const { maxDepth, maxPreemptions } = limits.options;
    this.judge = judge;
    this.limits = limits;
    this.asked = resolveName('reduction', wanted, REDUCTIONS) as Reduction;
    this.isProgram = hasSchedule(system);
    if (maxPreemptions !== undefined) {
      if (!this.isProgram) throw new WeftError('max-preemptions is for programs, and this model has no process.');
      this.ruleOut('symmetry', 'the plain schedule tells the actors apart');
    }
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
    const [watch] = judge.onStates;
    const silent = system.actors.find(({ behaviour }) => !behaviour.footprint);
    if (watch)
      this.dropFootprints(`"${watch.property.name}" reads states, and so could see the order of any two steps`);
    if (silent) this.dropFootprints(`the steps of ${silent.id} have none`);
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
    if (this.usesFootprints) notes.push(BY_FOOTPRINTS);
    else if (applied === 'partial-order') {
      if (this.isProgram) notes.push(`Calls were tried in every order, without footprints: ${this.withoutFootprints}.`);
      notes.push('Steps that affect only their own actor are checked, but left out of the counts.');
    }
    return { applied, notes };
  }

  /** Searches with the reduction that applies. */
  search(extent: Extent): Promise<Outcome> {
    const { judge, limits } = this;
    const isBounded = limits.options.maxPreemptions !== undefined;
    if (!isBounded && (extent.isDivisible || extent.part.length > 0))
      this.dropFootprints('a search by them can be neither divided into parts nor resumed');
    if (this.usesFootprints) return searchDepthFirst(judge, limits, new Accesses(judge.system, this.revealed));
    return isBounded ? searchDepthFirst(judge, limits) : search(this.spaceFor(extent.part), judge, limits, extent);
  }

  spaceFor(part: Part): Space {
    if (part.length > 0) this.ruleOut('symmetry', 'the search is split into parts, which tell the actors apart');
    return new SPACES[this.applied](this.judge.system, this.limits, part);
  }

  /** Whether the search can start again: without this reduction or, if it has only learned more, with it. */
  withdraw(cause: ReductionInvalidated): boolean {
    if (this.applied === 'none') return false;
    if (cause instanceof NewlyCalled || cause instanceof NewlyRevealed) return true;
    if (this.usesFootprints) this.dropFootprints(cause.message);
    else this.ruleOut(this.applied, cause.message);
    return true;
  }

  private get usesFootprints(): boolean {
    return this.isProgram && this.applied === 'partial-order' && this.withoutFootprints === undefined;
  }

  private dropFootprints(reason: string): void {
    this.withoutFootprints ??= reason;
    // Fused steps cannot be counted as preemptions.
    if (this.limits.options.maxPreemptions !== undefined) this.ruleOut('partial-order', reason);
  }

  private ruleOut(name: Applied, reason: string): void {
    if (name === this.asked)
      throw new WeftError(`The ${name} reduction cannot be used: ${reason}.`, { code: 'unsound-reduction' });
    if (!this.ruledOut.has(name)) this.ruledOut.set(name, reason);
  }
}
