// What a condition really reads. A search only keeps a sample of the states that it has asked about. Afterwards the
// condition is asked about them again, through proxies, and its answers are thrown away. So watching cannot change a
// verdict, and costs the search nothing but the sample.
import { isWeftError } from '../../model/errors.ts';
import type { Answer, StateCondition } from '../../model/properties.ts';
import type { ActorState, Machine } from '../../model/state.ts';
import type { Chart } from '../behaviour.ts';
import { hasParts, isKeyed, speciesOf } from '../codec.ts';
import { type Member, runs } from '../inspect.ts';
import type { System } from '../system.ts';
import { nameOf, quotedIn } from './names.ts';

/** What the watcher needs of the evaluator whose condition it watches. */
interface Watched {
  readonly condition: StateCondition;
  readonly isNegated: boolean;
  readonly count: number;
  noteName(key: string, machine: Machine | undefined): void;
}

/** Watching may cost this much at first, and 1 more for each answer given. A read or a copied part costs 1. */
const ALLOWANCE = 300_000;
const COST_OF_ASKING = 10;
const MAX_SAMPLE = 1 << 14;
/** Names that could be a field's. The others are indices, a dictionary's keys, or what libraries probe objects for. */
const FIELD = /^(?!toJSON$|then$|asymmetricMatch$|nodeType$|__|\$\$)[\p{L}_$][\p{L}\d_$]*$/u;

type Value = ActorState['value'];
/** For each slot that was read, its local state. */
type Reads = ReadonlyMap<number, number>;

export interface Miss {
  /** From `context`, `message` or `actor` to the object that lacked the key. */
  readonly path: readonly string[];
  readonly key: string;
  readonly actor?: string;
  readonly machine?: Machine;
}

/** The paths to all places in a state value at which a state's name can stand. */
const placesIn = (value: Value = ''): string[][] => [
  [],
  ...(typeof value === 'string'
    ? []
    : Object.keys(value).flatMap((key) => placesIn(value[key]).map((place) => [key, ...place]))),
];

const replacedIn = (value: Value | undefined, [key, ...rest]: readonly string[], name: string): Value =>
  key === undefined ? name : { ...Object(value), [key]: replacedIn(Object(value)[key], rest, name) };

export class ReadWatcher {
  /** The fields that have been read, as `fieldAt` names them: those that were there, and those that were not. */
  readonly found: Set<string> = new Set();
  readonly missed: Map<string, Miss> = new Map();
  /** Whether the condition goes through all actors or children. It may then read of each a field that only some have. */
  goesThroughAll = false;
  private readonly system: System;
  private readonly question: Watched;
  private readonly askAgain: (reads: Reads) => Answer;
  /** Lower ranks are watched first, and dropped last. */
  private sample: { rank: number; reads: Reads }[] = [];
  private maxRank = 2 ** 32;
  private readonly controls: Set<unknown> = new Set();
  private spent = 0;
  private quoted: readonly string[] | undefined;
  /** While the condition is watched: the proxies that it has got, and the actors whose `value` it has read. */
  private proxies: Map<object, object> | undefined;
  private readonly valuesRead: Map<string, Member> = new Map();
  /** While it is tried on other state values: those, by actor. */
  private substitutes: ReadonlyMap<string, Value> | undefined;

  constructor(system: System, question: Watched, askAgain: (reads: Reads) => Answer) {
    this.system = system;
    this.question = question;
    this.askAgain = askAgain;
  }

  /** The sample is spread evenly by a multiplicative hash. A place in a chart that is new is always in it. */
  offer(reads: Reads): void {
    const { controls } = this;
    const { size } = controls;
    for (const [slot, local] of reads) controls.add(this.system.components[slot]?.locals[local].control);
    const isNew = controls.size > size && size < MAX_SAMPLE / 2;
    const rank = isNew ? 0 : Math.imul(this.question.count, 0x9e3779b1) >>> 0;
    if (rank >= this.maxRank || this.sample.push({ rank, reads }) <= MAX_SAMPLE) return;
    this.maxRank /= 2;
    this.sample = this.sample.filter((kept) => kept.rank < this.maxRank);
  }

  watchSample(): void {
    for (const { reads } of this.sample.splice(0).sort((one, other) => one.rank - other.rank)) {
      if (this.spent > ALLOWANCE + this.question.count) break;
      this.valuesRead.clear();
      this.proxies = new Map();
      this.passes(reads);
      this.proxies = undefined;
      this.tryStateValues(reads);
    }
  }

  /** An actor or a child, as the condition is to get it. */
  actor(member: Member): Member {
    const { proxies, substitutes } = this;
    if (!proxies && !substitutes) return member;
    const { id, machine } = member;
    const read = (_: Member, key: string | symbol): unknown => {
      this.goesThroughAll ||= key === 'children';
      if (key === 'children') return member.children.map((child) => this.actor(child as unknown as Member));
      if (key === 'context') return this.data(member.context, { path: ['context'], actor: id, machine });
      if (key !== 'value') return this.note(member, key, { path: ['actor'] });
      if (substitutes) return substitutes.get(id) ?? member.value;
      if (machine) this.valuesRead.set(id, member);
      return this.stateValue(member.value, [], machine);
    };
    return new Proxy(member, { get: read });
  }

  /** A context, a message or a part of one, as the condition is to get it. */
  data<TValue>(value: TValue, place: Omit<Miss, 'key'>): TValue {
    const { proxies } = this;
    if (!proxies || !hasParts(value) || isKeyed(value)) return value;
    const isCollection = value instanceof Map || value instanceof Set;
    if (!proxies.has(value) && (isCollection || !speciesOf(value))) {
      const inner = <TPart>(part: TPart, key: string): TPart =>
        this.data(part, { ...place, path: [...place.path, key] });
      // A proxy may not alter what a frozen object holds, so it stands before a copy.
      let copy: object = Array.isArray(value) ? [...value] : { ...value };
      if (value instanceof Set) copy = new Set([...value].map((item) => inner(item, '*')));
      if (value instanceof Map) copy = new Map([...value].map(([key, item]) => [inner(key, '*'), inner(item, '*')]));
      this.spent += isCollection ? value.size : Object.keys(copy).length;
      const handler: ProxyHandler<object> = {
        get: (_, key) => {
          const part = this.note(copy, key, place);
          if (typeof part === 'function') return isCollection && key !== 'constructor' ? part.bind(copy) : part;
          return inner(part, Array.isArray(copy) ? '*' : String(key));
        },
        has: (_, key) => this.note(copy, key, place) !== undefined || key in copy,
        ownKeys: () => {
          // Code that lists keys, such as a deep comparison, may ask for a length to tell a record from an array.
          this.found.add(this.fieldAt(place, 'length'));
          return Reflect.ownKeys(copy);
        },
      };
      proxies.set(value, new Proxy(copy, handler));
    }
    return (proxies.get(value) ?? value) as TValue;
  }

  private note(owner: object, key: string | symbol, place: Omit<Miss, 'key'>): unknown {
    this.spent++;
    if (this.proxies && typeof key === 'string' && FIELD.test(key)) {
      const field = this.fieldAt(place, key);
      // That arrays have a length says nothing for a Set that is asked for one.
      if (Object.prototype.propertyIsEnumerable.call(owner, key)) this.found.add(field);
      else if (!(key in owner || this.missed.has(field))) this.missed.set(field, { ...place, key });
    }
    return Reflect.get(owner, key);
  }

  /** Below the top of a context, all fields of one name count as one: the leaves of a tree lack what its branches have. */
  private fieldAt({ path, machine }: Omit<Miss, 'key'>, key: string): string {
    if (path.length > 1) return `*.${key}`;
    return `${machine && !this.goesThroughAll ? nameOf(machine) : path[0]}.${key}`;
  }

  /** To read a key of a state value is to ask about that state. */
  private stateValue(value: Value, path: readonly string[], machine: Machine | undefined): Value {
    if (!hasParts(value)) return value;
    const get = (_: object, key: string | symbol): unknown => {
      if (typeof key === 'symbol' || key in Object.prototype || !FIELD.test(key) || key === 'length')
        return Reflect.get(value, key);
      if (!(key in value)) this.question.noteName(`state ${[...path, key].join('.')}`, machine);
      return this.stateValue(value[key] as Value, [...path, key], machine);
    };
    return new Proxy({ ...value }, { get }) as Value;
  }

  /** Undefined if the condition throws, as it may on a proxy or on a state that cannot occur. */
  private passes(reads: Reads, substitutes?: ReadonlyMap<string, Value>): boolean | undefined {
    this.spent += COST_OF_ASKING;
    this.substitutes = substitutes;
    try {
      return this.askAgain(reads) === true;
    } catch (error) {
      if (isWeftError(error)) return undefined;
      throw error;
    } finally {
      this.substitutes = undefined;
    }
  }

  /**
   * No proxy sees `===` or a `switch`. So the condition is given other names in place of `value`: if one of them changes
   * its answer, it compares with that name. The names to try are those of all states, and the strings in its code.
   */
  private tryStateValues(reads: Reads): void {
    const members = [...this.valuesRead.values()];
    if (members.length === 0) return;
    const states = this.system.charts.flatMap(({ states }) =>
      [...states].flatMap((path) => [path, ...path.split('.')]),
    );
    this.quoted ??= quotedIn([this.question.condition.test]);
    const names = new Set([...states, ...this.quoted]);
    for (const group of [...members.map((member) => [member]), ...(members.length > 1 ? [members] : [])]) {
      const charts = this.system.charts.filter((chart) =>
        group.some(({ machine }) => machine && runs(chart.machine, machine)),
      );
      for (const place of placesIn(group[0].value)) {
        for (const name of this.namesComparedAt(place, names, group, charts, reads))
          for (const { machine } of group) this.question.noteName(`value ${[...place, name].join('.')}`, machine);
      }
    }
  }

  private namesComparedAt(
    place: string[],
    names: Set<string>,
    group: Member[],
    charts: Chart[],
    reads: Reads,
  ): string[] {
    const given = (substitute: (member: Member) => Value): boolean | undefined =>
      this.passes(reads, new Map(group.map((member) => [member.id, substitute(member)])));
    const named = (name: string): boolean | undefined => given(({ value }) => replacedIn(value, place, name));
    const usual = named('\0');
    return [...names].filter((name) => {
      const answer = named(name);
      // A name that only lets a state pass, and cannot occur, makes a property stricter and hides nothing.
      if (answer === usual || (answer && !this.question.isNegated)) return false;
      if (charts.some(({ values }) => values.has([...place, name].join('.')))) return true;
      const real = charts.flatMap((chart) => chart.valuesWithin(name));
      // It may cope with nested states by itself, or look only for a part of a name.
      if (real.length > 0) return real.every((value) => given(() => value) !== answer);
      return named(`${name}\0`) !== answer && named(`\0${name}`) !== answer;
    });
  }
}
