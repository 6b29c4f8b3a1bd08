// The variables outside any context that a model's code can reach. JavaScript hides them; Node's inspector does not.
import { type Code, Inspector, type Variables } from './inspector.ts';

const MAX_OBJECTS = 20_000;
const ASSIGNMENT = String.raw`\s*(\+\+|--|([-+*/%|&^?]|\|\||&&|\?\?)?=[^=>])`;
const READ_GLOBAL = new RegExp(String.raw`\b(?:globalThis|global)\.([\w$]+)\b(?!${ASSIGNMENT})`, 'g');
const READ_ENVIRONMENT = /\benv(?:\.|\[['"`])(\w+)/g;

/** Asking the inspector is slow, and most variables never change. */
const firstSeen = new WeakMap<Code, Variables | undefined>();

const mention = (name: string, rest = ''): RegExp =>
  new RegExp(`(?<![\\w$]|[^.]\\.)${name.replaceAll('$', '\\$')}(?![\\w$])${rest}`, 'g');

function contentsOf(holder: object): unknown[] {
  if (holder instanceof Map) return [...holder].flat();
  if (holder instanceof Set) return [...holder];
  const contents: unknown[] = [];
  // A getter would run the model's code.
  for (const key of Object.keys(holder)) contents.push(key, Object.getOwnPropertyDescriptor(holder, key)?.value);
  return contents;
}

/** Without what `partsOf` finds in it. */
function spelling(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `${new Uint8Array(value.buffer, value.byteOffset, value.byteLength)}`;
  if (value instanceof Date) return `${value.getTime()}`;
  return Object(value) !== value || value instanceof RegExp ? `${typeof value} ${String(value)}` : typeof value;
}

function refill(holder: object, contents: readonly unknown[]): void {
  if (holder instanceof Map || holder instanceof Set) holder.clear();
  else for (const key of Object.keys(holder)) if (!contents.includes(key)) Reflect.deleteProperty(holder, key);
  if (holder instanceof Set) for (const item of contents) holder.add(item);
  for (let at = 0; at < contents.length && !(holder instanceof Set); at += 2) {
    if (holder instanceof Map) holder.set(contents[at], contents[at + 1]);
    else if (!Object.getOwnPropertyDescriptor(holder, contents[at] as string)?.get)
      Reflect.set(holder, contents[at] as string, contents[at + 1]);
  }
}

const same = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, index) => Object.is(item, b[index]));

/** What a model's closures held when this was made. */
export class Closures {
  private readonly inspector: Inspector;
  private readonly contents: Map<object, unknown[]> = new Map();
  /** For each of the model's own functions, the variables that it names. */
  private readonly mentions: Map<Code, string[]> = new Map();
  /** Ways to read the variables that may change, with their first values. */
  private readonly watched: Map<() => Variables | undefined, Variables> = new Map();
  private complete = true;

  private constructor(inspector: Inspector, roots: readonly unknown[], met?: (value: unknown) => void) {
    this.inspector = inspector;
    const seen = new Set<unknown>(roots);
    for (const found of seen) {
      if (seen.size > MAX_OBJECTS && !met) this.complete = false;
      if (!this.complete) break;
      const parts = this.partsOf(found);
      met?.(parts.length);
      for (const part of parts) {
        met?.(part);
        if (Object(part) === part) seen.add(part);
      }
    }
    this.watchAssigned();
  }

  /** Undefined where there is no inspector, as in a browser. */
  static of(roots: readonly unknown[]): Closures | undefined {
    const inspector = Inspector.open();
    return inspector && new Closures(inspector, roots);
  }

  /** Writes out all the data that the roots and their code hold, and the environment variables that the code names. */
  static spell(roots: readonly unknown[], write: (text: string) => void): void {
    const inspector = Inspector.open();
    if (!inspector) return;
    const { mentions } = new Closures(inspector, roots, (value) => write(spelling(value)));
    inspector.close();
    for (const code of mentions.keys()) {
      for (const [, name] of String(code).matchAll(READ_ENVIRONMENT)) write(spelling(process.env[name]));
    }
  }

  /** Whether some of the code may list keys with `for...in`, which cannot be watched. */
  get hidesLoops(): boolean {
    return !this.complete || [...this.mentions.keys()].some((code) => /\bfor\s*\([^;)]*\bin\b/.test(String(code)));
  }

  /** A variable that some function reads, and that has been assigned to. Filling an empty one once is no state. */
  reassigned(): string | undefined {
    for (const [read, first] of this.watched) {
      const now = read() ?? {};
      const changed = ([name, value]: [string, unknown]): boolean =>
        !Object.is(now[name], value) && !(value == null && Object(now[name]) === now[name]);
      const [name] = Object.entries(first).find(changed) ?? [];
      if (name !== undefined) return name;
    }
    return undefined;
  }

  /** Gives every object its first contents back. Returns what undoes that, or undefined if none had changed. */
  rewind(): (() => void) | undefined {
    const changed = [...this.contents].flatMap(([holder, first]) => {
      const now = contentsOf(holder);
      return same(now, first) ? [] : [{ holder, first, now }];
    });
    for (const { holder, first } of changed) refill(holder, first);
    if (changed.length === 0) return undefined;
    return () => {
      for (const { holder, now } of changed) refill(holder, now);
    };
  }

  close(): void {
    this.inspector.close();
  }

  private partsOf(found: unknown): unknown[] {
    if (typeof found === 'function') return this.partsOfCode(found as Code);
    if (typeof found !== 'object' || found === null || found === globalThis || ArrayBuffer.isView(found)) return [];
    if ('config' in found && 'implementations' in found) return [found.config, found.implementations];
    const prototype = Object.getPrototypeOf(found);
    const plain =
      Array.isArray(found) ||
      found instanceof Map ||
      found instanceof Set ||
      !prototype ||
      !Object.getPrototypeOf(prototype);
    if (!plain && !(typeof prototype.constructor === 'function' && this.variablesOf(prototype.constructor))) return [];
    const contents = contentsOf(found);
    if (!Object.isFrozen(found) || found instanceof Map || found instanceof Set) this.contents.set(found, contents);
    const hidden = !plain && /\.#\w/.test(String(prototype.constructor));
    return [
      ...contents,
      plain || prototype.constructor,
      ...(hidden ? this.watch(() => this.inspector.privateFieldsOf(found)) : []),
    ];
  }

  /** Returns the values that the variables have now. */
  private watch(read: () => Variables | undefined, names?: readonly string[]): unknown[] {
    const now = read() ?? {};
    const first = Object.fromEntries((names ?? Object.keys(now)).map((name) => [name, now[name]]));
    this.watched.set(read, first);
    return Object.values(first);
  }

  private variablesOf(code: Code): Variables | undefined {
    if (!firstSeen.has(code)) firstSeen.set(code, this.inspector.variablesOf(code));
    return firstSeen.get(code);
  }

  private partsOfCode(code: Code): unknown[] {
    // xstate's actions and guards hold the model's functions in fields.
    if ('resolve' in code || 'check' in code) return Object.values(code);
    const variables = this.variablesOf(code);
    if (!variables) return [];
    const source = String(code);
    const mentioned = Object.entries(variables).filter(([name]) => source.includes(name) && mention(name).test(source));
    this.mentions.set(
      code,
      mentioned.map(([name]) => name),
    );
    // A module's exports may be getters, and only those that the code names matter.
    const members = mentioned.flatMap(([name, value]) =>
      Object(value) === value && isModule(value as object)
        ? [...source.matchAll(mention(name, '\\.([\\w$]+)'))].map((match) => Reflect.get(value as object, match[1]))
        : [value],
    );
    const methods = Object.values(Object.getOwnPropertyDescriptors(code.prototype ?? {})).map(({ value }) => value);
    const globals = [...source.matchAll(READ_GLOBAL)].map((match) => match[1]);
    const shared = globals.length > 0 ? this.watch(() => globalThis as Variables, globals) : [];
    return [...Object.values(code), ...methods, ...members, ...shared];
  }

  /** Notes the variables that one function assigns to, and one reads. A count of calls is written, and never read. */
  private watchAssigned(): void {
    const assigns = (code: Code, name: string): boolean =>
      mention(name, `(${ASSIGNMENT}|[^;=()]*[\\]}]\\s*=[^=>])`).test(String(code)) ||
      [`++${name}`, `--${name}`].some((text) => String(code).includes(text));
    const assigned = new Set(
      [...this.mentions].flatMap(([code, names]) => names.filter((name) => assigns(code, name))),
    );
    for (const [code, names] of this.mentions) {
      const source = String(code)
        .replace(/(?:\+\+|--)?([\w$]+)(?:\+\+|--)?\s*([<>%]|[!=]==)/g, '$1 $2')
        .replace(/(\+\+|--)[\w$]+/g, '');
      const read = names.filter((name) => assigned.has(name) && mention(name, `(?!${ASSIGNMENT})`).test(source));
      if (read.length > 0) this.watch(() => this.inspector.variablesOf(code), read);
    }
  }
}

const isModule = (value: object): boolean =>
  Reflect.get(value, Symbol.toStringTag) === 'Module' || Reflect.get(value, '__esModule') === true;
