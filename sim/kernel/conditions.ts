import { ModelError } from '../model/errors.ts';
import type { Answer } from '../model/properties.ts';
import type { ConditionEvaluator } from './condition-evaluator.ts';
import type { State } from './slots.ts';
import { ABSENT, Ints, PairTable } from './tables.ts';

const FAILS = 1;
const PASSES = 2;
/** So many of a pair predicate's keys have their answers in bit sets, of two words each. */
const NEAR = 64;
/** A test that reads everything would otherwise keep an answer for each state. */
const MAX_REMEMBERED = 1 << 21;

/** A condition on states, memoised on just the slots that it reads. */
export interface Predicate {
  readonly evaluator: ConditionEvaluator;
  test(state: State): boolean;
  /** For a state that fails, the test's own words, if it has any. */
  explain(state: State): string | undefined;
}

function wordsOf(answers: readonly Answer[]): string | undefined {
  return answers.find((answer) => typeof answer === 'string');
}

export class ActorPredicate implements Predicate {
  readonly slots: readonly number[];
  readonly every: boolean;
  private readonly known: Ints[];
  readonly evaluator: ConditionEvaluator;

  constructor(evaluator: ConditionEvaluator) {
    this.evaluator = evaluator;
    this.slots = evaluator.slots;
    this.every = evaluator.condition.scope === 'each';
    this.known = this.slots.map(() => new Ints());
  }

  private answer(slot: number, local: number): Answer {
    return this.evaluator.ask([slot], () => local);
  }

  passes(index: number, local: number): boolean {
    const known = this.known[index];
    if (known.get(local) === 0) known.set(local, this.answer(this.slots[index], local) === true ? PASSES : FAILS);
    return known.items[local] === PASSES;
  }

  test(state: State): boolean {
    for (let index = 0; index < this.slots.length; index++) {
      if (this.passes(index, state[this.slots[index]]) !== this.every) return !this.every;
    }
    return this.every;
  }

  explain(state: State): string | undefined {
    return wordsOf(this.slots.map((slot) => this.answer(slot, state[slot])));
  }
}

export class PairPredicate implements Predicate {
  readonly slots: readonly number[];
  private readonly known: PairTable = new PairTable();
  /** For each near key, the others that it is not known to pass with. */
  private readonly unproven: Int32Array = new Int32Array(NEAR * 2).fill(-1);
  readonly evaluator: ConditionEvaluator;

  constructor(evaluator: ConditionEvaluator) {
    this.evaluator = evaluator;
    this.slots = evaluator.slots;
  }

  /** In both orders. */
  private answer(slot: number, local: number, otherSlot: number, otherLocal: number): Answer {
    return this.evaluator.ask([slot, otherSlot], (read) => (read === slot ? local : otherLocal));
  }

  passes(first: number, local: number, second: number, otherLocal: number): boolean {
    const { length } = this.slots;
    return this.passesKeys(local * length + first, otherLocal * length + second);
  }

  /** A key is an actor's place and local state as one number. Among machines with few states, one pass settles it. */
  test(state: State): boolean {
    const { slots, unproven } = this;
    const { length } = slots;
    let low = 0;
    let high = 0;
    let open = 0;
    for (let index = 0; index < length; index++) {
      const key = state[slots[index]] * length + index;
      if (key >= NEAR) return this.testPairs(state);
      // `low` and `high` are the set of the keys before this one. A shift takes its count modulo 32.
      open |= (unproven[key * 2] & low) | (unproven[key * 2 + 1] & high);
      low |= (1 - (key >> 5)) << key;
      high |= (key >> 5) << key;
    }
    return open === 0 || this.testPairs(state);
  }

  private testPairs(state: State): boolean {
    const { slots, unproven } = this;
    const { length } = slots;
    for (let second = 1; second < length; second++) {
      const key = state[slots[second]] * length + second;
      for (let first = 0; first < second; first++) {
        const other = state[slots[first]] * length + first;
        if (!this.passesKeys(key, other)) return false;
        if (key < NEAR && other < NEAR) unproven[key * 2 + (other >> 5)] &= ~(1 << other);
      }
    }
    return true;
  }

  private passesKeys(one: number, other: number): boolean {
    const known = this.known.get(Math.min(one, other), Math.max(one, other));
    if (known !== ABSENT) return known === PASSES;
    const { slots } = this;
    const [first, second] = [one, other].map(
      (key) => [slots[key % slots.length], Math.floor(key / slots.length)] as const,
    );
    const passes = this.answer(...first, ...second) === true;
    if (this.known.size >= MAX_REMEMBERED) this.known.clear();
    this.known.add(Math.min(one, other), Math.max(one, other), passes ? PASSES : FAILS);
    return passes;
  }

  explain(state: State): string | undefined {
    const pairs = this.slots.flatMap((slot) => this.slots.flatMap((other) => (other <= slot ? [] : [[slot, other]])));
    return wordsOf(pairs.map(([slot, other]) => this.answer(slot, state[slot], other, state[other])));
  }
}

/** A decision tree grown from the test's own reads: each inner node names a slot, and its value picks the edge. */
class SystemPredicate implements Predicate {
  private readonly edges: PairTable = new PairTable();
  readonly evaluator: ConditionEvaluator;

  constructor(evaluator: ConditionEvaluator) {
    this.evaluator = evaluator;
  }

  test(state: State): boolean {
    const { edges } = this;
    // An edge holds the node that it leads to, and that node's slot, or its verdict negated.
    for (let at = edges.find(0, 0); at !== ABSENT; at = edges.find(edges.rows[at], state[edges.rows[at + 1]])) {
      if (edges.rows[at + 1] < 0) return edges.rows[at + 1] === -PASSES;
    }
    return this.learn(state);
  }

  explain(state: State): string | undefined {
    return wordsOf([this.evaluator.ask([], (slot) => state[slot])]);
  }

  private learn(state: State): boolean {
    const { edges } = this;
    const reads = new Set<number>();
    const answer = this.evaluator.ask([], (slot) => {
      reads.add(slot);
      return state[slot];
    });
    if (edges.size >= MAX_REMEMBERED) edges.clear();
    let [node, value] = [0, 0];
    for (const slot of [...reads, answer === true ? -PASSES : -FAILS]) {
      const known = edges.find(node, value);
      const at = known === ABSENT ? edges.add(node, value, edges.size + 1, slot) : known;
      // Other views may have been read this time. What matters is that equal reads give equal answers.
      if (edges.rows[at + 1] !== slot) {
        if (!this.evaluator.hasViews)
          throw new ModelError('A property is impure: it reads equal states differently.', { code: 'impure-model' });
        edges.clear();
        break;
      }
      [node, value] = [edges.rows[at], state[slot]];
    }
    return answer === true;
  }
}

export function predicateOf(evaluator: ConditionEvaluator): Predicate {
  if (evaluator.isWhole) return new SystemPredicate(evaluator);
  return evaluator.condition.scope === 'pair' ? new PairPredicate(evaluator) : new ActorPredicate(evaluator);
}
