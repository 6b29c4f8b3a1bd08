import { ModelError } from '../errors.ts';
import type { Answer, StateCondition } from '../model/properties.ts';
import type { ActorState } from '../model/state.ts';
import { spellChecker } from './chart.ts';
import { Inspection } from './inspect.ts';
import { purely } from './purity.ts';
import type { State, System } from './system.ts';
import { ABSENT, Ints, PairTable } from './tables.ts';

const FAILS = 1;
const PASSES = 2;
const NEAR = 128;
/** A test that reads everything would otherwise keep an answer for each state. */
const MAX_REMEMBERED = 1 << 21;

/** A condition on states, memoised on just the slots that it reads. */
export interface Predicate {
  test(state: State): boolean;
  /** For a state that fails, the test's own words, if it has any. */
  explain(state: State): string | undefined;
}

type Ask = (test: () => Answer) => Answer;

function wordsOf(answers: readonly Answer[]): string | undefined {
  return answers.find((answer) => typeof answer === 'string');
}

export class ActorPredicate implements Predicate {
  readonly slots: readonly number[];
  readonly every: boolean;
  private readonly known: Ints[];
  private readonly answer: (slot: number, local: number) => Answer;

  constructor(slots: readonly number[], every: boolean, answer: (slot: number, local: number) => Answer) {
    this.slots = slots;
    this.every = every;
    this.answer = answer;
    this.known = slots.map(() => new Ints());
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

type PairAnswer = (slot: number, local: number, otherSlot: number, otherLocal: number) => Answer;

export class PairPredicate implements Predicate {
  readonly slots: readonly number[];
  private readonly known: PairTable = new PairTable();
  /** Spares the hashing for machines with few local states. */
  private readonly nearPasses: Uint8Array = new Uint8Array(NEAR * NEAR);
  /** Each actor's place and local state as one number, in a combination that is known to pass; or -1. */
  private readonly passed: Int32Array;
  private readonly answer: PairAnswer;

  constructor(slots: readonly number[], answer: PairAnswer) {
    this.slots = slots;
    this.answer = answer;
    this.passed = new Int32Array(slots.length).fill(-1);
  }

  passes(first: number, local: number, second: number, otherLocal: number): boolean {
    const { length } = this.slots;
    return this.passesKeys(local * length + first, otherLocal * length + second);
  }

  /** Moves `passed` towards the state one actor at a time, so only pairs with a changed actor need a look. */
  test(state: State): boolean {
    const { slots, passed, nearPasses } = this;
    const { length } = slots;
    let changed = 0;
    for (let index = 0; index < length; index++) {
      if (passed[index] === state[slots[index]] * length + index) continue;
      passed[index] = -1;
      changed++;
    }
    for (let index = 0; changed > 0; index++) {
      if (passed[index] >= 0) continue;
      const key = state[slots[index]] * length + index;
      for (let other = 0; other < length; other++) {
        const otherKey = passed[other];
        if (otherKey < 0 || ((key | otherKey) < NEAR && nearPasses[key * NEAR + otherKey] === 1)) continue;
        if (!this.passesKeys(key, otherKey)) return false;
        if ((key | otherKey) < NEAR) nearPasses[key * NEAR + otherKey] = 1;
      }
      passed[index] = key;
      changed--;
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
    const passes = this.answer(...first, ...second) === true && this.answer(...second, ...first) === true;
    if (this.known.size >= MAX_REMEMBERED) this.known.clear();
    this.known.add(Math.min(one, other), Math.max(one, other), passes ? PASSES : FAILS);
    return passes;
  }

  explain(state: State): string | undefined {
    const pairs = this.slots.flatMap((slot) => this.slots.flatMap((other) => (other === slot ? [] : [[slot, other]])));
    return wordsOf(pairs.map(([slot, other]) => this.answer(slot, state[slot], other, state[other])));
  }
}

/** A decision tree grown from the test's own reads: each inner node names a slot, and its value picks the edge. */
class SystemPredicate implements Predicate {
  private readonly edges: PairTable = new PairTable();
  private readonly answer: (read: (slot: number) => number) => Answer;

  constructor(answer: (read: (slot: number) => number) => Answer) {
    this.answer = answer;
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
    return wordsOf([this.answer((slot) => state[slot])]);
  }

  private learn(state: State): boolean {
    const { edges } = this;
    const reads = new Set<number>();
    const answer = this.answer((slot) => {
      reads.add(slot);
      return state[slot];
    });
    if (edges.size >= MAX_REMEMBERED) edges.clear();
    let [node, value] = [0, 0];
    for (const slot of [...reads, answer === true ? -PASSES : -FAILS]) {
      const known = edges.find(node, value);
      const at = known === ABSENT ? edges.add(node, value, edges.size + 1, slot) : known;
      if (edges.rows[at + 1] !== slot) throw new ModelError('A property is impure: it reads equal states differently.');
      [node, value] = [edges.rows[at], state[slot]];
    }
    return answer === true;
  }
}

export function predicateOf(system: System, name: string, condition: StateCondition): Predicate {
  const where = (): string => `The property "${name}"`;
  const ask: Ask = (test) => {
    const answer = purely(where, test);
    if (typeof answer === 'boolean' || typeof answer === 'string') return answer;
    throw new ModelError(`${where()} returned ${String(answer)}. It must return true, false or an explanation.`);
  };
  const checked = spellChecker(system.actors.map(({ machine }) => machine));
  if (condition.scope === 'system') {
    return new SystemPredicate((read) => ask(() => condition.test(new Inspection(system, read, checked))));
  }
  const stateOf = (slot: number, local: number): ActorState => checked(system.components[slot].stateOf(local));
  const slots = system.slotsOf(condition.machine);
  if (slots.length === 0) throw new ModelError(`${where()} is about "${condition.machine.id}", which no actor runs.`);
  if (condition.scope === 'pair') {
    return new PairPredicate(slots, (slot, local, otherSlot, otherLocal) =>
      ask(() => condition.test(stateOf(slot, local), stateOf(otherSlot, otherLocal))),
    );
  }
  return new ActorPredicate(slots, condition.scope === 'each', (slot, local) =>
    ask(() => condition.test(stateOf(slot, local))),
  );
}
