// What Weft does not simulate, it refuses by name. A stand-in has only what it does faithfully, and `complete` gives it
// the other members of the real thing. Those can be probed for and copied, as packages do when they load, but using one
// ends the job. `checkOptions` does the same for a function's options.
import type { Member, Shape } from './bundle.ts';
import { running } from './running.ts';
import { share } from './shared.ts';

/** Ends the job, whether or not the program catches what is thrown. */
export const unsupported = (name: string, verb = 'uses'): never =>
  running().loop.refuse(`${verb} ${name}, which Weft does not simulate`);

/** What `await`, loggers and the helpers of compilers look for on any value. */
const PROBED = new Set(['then', 'toJSON', 'inspect', 'default', '__esModule']);

function withEveryMember(base: object, member: (key: string) => unknown): object {
  const get = (_: object, key: string | symbol, receiver: unknown): unknown =>
    typeof key === 'symbol' || key in base || PROBED.has(key) ? Reflect.get(base, key, receiver) : member(key);
  return new Proxy(Object.create(base), { get });
}

const refusals = new Map<string, () => never>();

/** A function or class that may be imported and extended, and ends the job if it or a static method of it is called. */
export function refusing(name: string): () => never {
  let refusal = refusals.get(name);
  if (!refusal) {
    refusal = function refused(): never {
      return unsupported(name, 'calls');
    };
    Object.setPrototypeOf(
      refusal,
      withEveryMember(Function.prototype, (key) => refusing(`${name}.${key}`)),
    );
    refusals.set(name, share(refusal));
  }
  return refusal;
}

/** From names with spaces between them, of which a method's ends in `()`: `'close() fd'`. */
export function shapeFrom(names: string): Shape {
  const entries = names
    .split(/\s+/)
    .map((name) => (name.endsWith('()') ? [name.slice(0, -2), 'function'] : [name, 'value']));
  return Object.fromEntries(entries);
}

function absent(name: string, member: Member, enumerable: boolean): PropertyDescriptor {
  const holding = (value: unknown): PropertyDescriptor => ({ value, enumerable, writable: true, configurable: true });
  if (member === 'function') return holding(refusing(name));
  if (member === 'object') return holding(withEveryMember(Object.prototype, (key) => unsupported(`${name}.${key}`)));
  if (member === 'value') {
    const refuse = (): never => unsupported(name);
    // It is not enumerable, or whoever copies its owner would read it.
    return { get: refuse, set: refuse, configurable: true };
  }
  if ('constant' in member) {
    const { constant } = member;
    return holding(Array.isArray(constant) ? [...constant] : constant);
  }
  return holding(member.callable ? refusing(name) : complete(name, {}, member.members));
}

/**
 * Gives a stand-in the members of `real` that it lacks: constants as they are, and the rest as refusals. Node's modules
 * are completed as they are loaded, down to the prototypes of their classes, so only other objects need this call.
 */
export function complete<TStandIn extends object>(name: string, standIn: TStandIn, real: Shape): TStandIn {
  const enumerable = !Object.hasOwn(standIn, 'constructor');
  for (const key in real) {
    const member = real[key];
    if (!(key in standIn)) Object.defineProperty(standIn, key, absent(`${name}.${key}`, member, enumerable));
    else if (typeof member === 'object' && 'members' in member) {
      // A getter is left alone, as it is there to put off the work.
      const part: unknown = Object.getOwnPropertyDescriptor(standIn, key)?.value;
      if (Object(part) === part && part !== standIn) complete(`${name}.${key}`, part as object, member.members);
    }
  }
  return standIn;
}

/**
 * Refuses an option that is given and is not among `supported`. Packages pass their own options along to some
 * functions, which ignore them: for those, `read` lists all that the real function looks at.
 */
export function checkOptions(
  name: string,
  options: unknown,
  supported: readonly string[],
  read?: readonly string[],
): void {
  if (typeof options !== 'object' || options === null) return;
  for (const key of read ?? Object.keys(options)) {
    if (!supported.includes(key) && Reflect.get(options, key) !== undefined)
      unsupported(`the option ${key} of ${name}`);
  }
}
