import { ModelError, unknownName } from '../model/errors.ts';
import type { Answer, StateCondition } from '../model/properties.ts';
import type { ActorState, Machine } from '../model/state.ts';
import { ReadWatcher } from './coverage/reads.ts';
import { familyOf, hostsOf, Inspection, type Lens, type Member, runs, Seen } from './inspect.ts';
import type { Letter } from './outputs.ts';
import { asModel, purely } from './purity.ts';
import type { System } from './system.ts';
import { Ints } from './tables.ts';
import type { View } from './views.ts';

/** In integers. */
const MAX_LOG = 1 << 24;

/** An answer that has been given: the slots that were read, each with its local state. */
export interface Asked {
  readonly reads: ReadonlyMap<number, number>;
  readonly passed: boolean;
}

function pathsIn(value: ActorState['value']): string[] {
  if (typeof value === 'string') return [value];
  return Object.entries(value).flatMap(([key, inner = {}]) => [key, ...pathsIn(inner).map((path) => `${key}.${path}`)]);
}

/** A model's condition, as the one place where it is called. It notes what would show that it checks nothing. */
export class Question {
  readonly name: string;
  readonly condition: StateCondition;
  /** A trigger or a constraint: where it is false, less is checked. */
  readonly isNegated: boolean;
  readonly reads: ReadWatcher;
  /** For `each`, `some` and `eachPair`, the slots that they are about. */
  readonly slots: readonly number[];
  /** For each state, tag or state value that it has asked about, such as `state idle`, the machines of which it has asked. */
  readonly names: Map<string, Set<Machine | undefined>> = new Map();
  /** For each machine that it has looked for, the most actors that it has found at once. */
  readonly found: Map<Machine, { most: number; asOne: boolean }> = new Map();
  count = 0;
  /** A non-empty string that it has returned. */
  text: string | undefined;
  /** Whether some answers are missing from `asked()`. */
  overflowed = false;
  private readonly system: System;
  private readonly log: Ints = new Ints();
  private readonly logLimit: number;

  constructor(system: System, name: string, condition: StateCondition, isNegated = false) {
    this.isNegated = isNegated;
    this.reads = new ReadWatcher(system, this, (reads) =>
      this.evaluate(this.isWhole ? [] : [...reads.keys()], (slot) => reads.get(slot) ?? system.initial[slot]),
    );
    this.system = system;
    this.name = name;
    this.condition = condition;
    this.slots = condition.scope === 'system' ? [] : hostsOf(system, condition.machine);
    this.logLimit = system.mergesRepresentations && system.hasRepresentations ? MAX_LOG : 0;
  }

  get hasViews(): boolean {
    return this.system.views.ordersDiffer;
  }

  like(condition: StateCondition): Question {
    return new Question(this.system, this.name, condition);
  }

  /** Whether it is judged on whole states, and not on one actor or two. Children pair up within an actor too. */
  get isWhole(): boolean {
    const { condition, slots, system } = this;
    if (condition.scope !== 'pair') return condition.scope === 'system';
    return slots.some((slot) => {
      const { chart, declared = [] } = system.components[slot].behaviour.outline ?? {};
      return (
        !runs(chart?.machine, condition.machine) || declared.some(({ machine }) => runs(machine, condition.machine))
      );
    });
  }

  /** `subjects` are the one or two slots that it is asked about, unless it is whole. */
  ask(subjects: readonly number[], read: (slot: number) => number): Answer {
    const reads = new Map<number, number>();
    const answer = this.evaluate(subjects, (slot) => reads.set(slot, read(slot)).get(slot) as number);
    this.count++;
    this.reads.offer(reads);
    if (typeof answer === 'string' && answer !== '') this.text ??= answer;
    if (this.log.length >= this.logLimit) this.overflowed = true;
    else this.note(reads, answer === true);
    const { sampler, initial } = this.system;
    const agrees = (): boolean =>
      (this.evaluate(subjects, (slot) => reads.get(slot) ?? initial[slot]) === true) === (answer === true);
    sampler.offer(this.name, () => ({ what: this.where(), agrees }));
    return answer;
  }

  private note(reads: Asked['reads'], passed: boolean): void {
    this.log.push(reads.size);
    this.log.push(Number(passed));
    for (const [slot, local] of reads) {
      this.log.push(slot);
      this.log.push(local);
    }
  }

  /** Asks again what has been asked, with other local states or messages in place of those that were read. */
  askAgain({ reads }: Asked, read: (slot: number) => number, representationOf?: (letter: Letter) => number): boolean {
    return this.evaluate(this.isWhole ? [] : [...reads.keys()], read, representationOf) === true;
  }

  *asked(): Generator<Asked> {
    const { items, length } = this.log;
    for (let at = 0; at < length; at += 2 + 2 * items[at]) {
      const pairs = Array.from(
        { length: items[at] },
        (_, index) => [items[at + 2 + 2 * index], items[at + 3 + 2 * index]] as const,
      );
      yield { reads: new Map(pairs), passed: items[at + 1] === 1 };
    }
  }

  /**
   * Between actors, `===` asks for equality, in any order of keys; but code that lists keys gets them in their real order.
   * One view cannot give both. Where two disagree, a third tells which of those the test has done.
   */
  private evaluate(
    subjects: readonly number[],
    read: Lens['read'],
    representationOf?: (letter: Letter) => number,
  ): Answer {
    const { scope } = this.condition;
    if (scope === 'each' || scope === 'some') return this.evaluateIn(undefined, subjects, read, representationOf);
    const [real, isAmbiguous] = this.system.views.showing(() =>
      this.evaluateIn('real', subjects, read, representationOf),
    );
    if (!isAmbiguous) return real;
    const equal = this.evaluateIn('equal', subjects, read, representationOf);
    if ((equal === true) === (real === true)) return real;
    return (this.evaluateIn('sorted', subjects, read, representationOf) === true) === (real === true) ? equal : real;
  }

  private evaluateIn(
    view: View | undefined,
    subjects: readonly number[],
    read: Lens['read'],
    representationOf?: (letter: Letter) => number,
  ): Answer {
    const { condition, system } = this;
    const run = (): Answer => {
      if (condition.scope !== 'system') return this.askMembers(view, subjects.length > 0 ? subjects : this.slots, read);
      const state = new Inspection(system, this.lensOf(view, read, representationOf));
      return this.checked(asModel(() => condition.test(state)));
    };
    const given = subjects.map((slot) => system.components[slot].locals[read(slot)].context);
    return purely(this.where, () => system.values.guarding(given, run));
  }

  private lensOf(view: View | undefined, read: Lens['read'], representationOf?: (letter: Letter) => number): Lens {
    const { events, representations } = this.system;
    return {
      read,
      family: (slot) => this.familyAt(view, slot, read(slot)),
      message: (letter) => {
        const { message } = letter;
        const representation =
          letter.representation ?? events.at(representationOf?.(letter) ?? events.representationsOf(message)[0])[1];
        const shown = representation
          ? this.shown(
              view,
              asModel(() => representations.build(message, representation), false),
            )
          : message;
        return this.reads.data(shown, { path: ['message'] });
      },
      listed: () => {
        this.reads.goesThroughAll = true;
      },
      found: (machine, count, asOne) => this.noteFound(machine, count, asOne),
    };
  }

  private shown<TValue extends object>(view: View | undefined, value: TValue): TValue {
    return view ? this.system.views.of(value, view) : value;
  }

  private familyAt(view: View | undefined, slot: number, local: number): Member[] {
    const family = familyOf(this.system.components[slot], local, (context) => this.shown(view, context));
    return family.map((member) => this.reads.actor(this.watched(member)));
  }

  /** Every member, or pair of them, is asked, so that what a test throws does not depend on the others. */
  private askMembers(view: View | undefined, slots: readonly number[], read: Lens['read']): Answer {
    const { condition } = this;
    if (condition.scope === 'system') return true;
    const members: Member[] = [];
    for (const slot of slots) {
      for (const member of this.familyAt(view, slot, read(slot)))
        if (runs(member.machine, condition.machine)) members.push(member);
    }
    this.noteFound(condition.machine, members.length, false);
    const answers: Answer[] = [];
    for (const one of members) {
      if (condition.scope !== 'pair') answers.push(this.checked(asModel(() => condition.test(one))));
      else
        for (const other of members)
          if (one !== other) answers.push(this.checked(asModel(() => condition.test(one, other))));
    }
    const passes = condition.scope === 'some' ? answers.includes(true) : answers.every((answer) => answer === true);
    return passes || (answers.find((answer) => typeof answer === 'string') ?? false);
  }

  private checked(answer: unknown): Answer {
    if (typeof answer === 'boolean' || typeof answer === 'string') return answer;
    throw new ModelError(`${this.where()} returned ${String(answer)}. It must return true, false or an explanation.`);
  }

  private noteFound(machine: Machine, count: number, asOne: boolean): void {
    const known = this.found.get(machine);
    if (!known || count > known.most || (known.asOne && !asOne)) {
      this.found.set(machine, { most: Math.max(count, known?.most ?? 0), asOne: asOne && (known?.asOne ?? true) });
    }
  }

  private readonly where = (): string => `The property "${this.name}"`;

  /** A mistyped state or tag would never match, and so would pass any test for its absence. */
  private askAbout(what: 'state' | 'tag', name: string, machine: Machine | undefined): void {
    const key = `${what} ${name}`;
    if (machine && !this.names.has(key)) {
      const valid = new Set(this.system.charts.flatMap((chart) => [...chart[`${what}s`]]));
      if (!valid.has(name)) throw new Error(unknownName(what, name, [...valid]));
    }
    this.noteName(key, machine);
  }

  noteName(key: string, machine: Machine | undefined): void {
    this.names.set(key, (this.names.get(key) ?? new Set()).add(machine));
  }

  private watched(member: Member): Member {
    const { machine } = member;
    const children = member.children.map((child) => ({
      ...this.watched({ ...child, children: [] }),
      machine: child.machine,
    }));
    const matches = (value: ActorState['value']): boolean => {
      for (const path of pathsIn(value)) this.askAbout('state', path.replaceAll('\\', ''), machine);
      return member.matches(value);
    };
    const hasTag = (tag: string): boolean => {
      this.askAbout('tag', tag, machine);
      return member.hasTag(tag);
    };
    const state = new Seen(member, member.context, children, machine);
    state.matches = matches;
    state.hasTag = hasTag;
    return state;
  }
}
