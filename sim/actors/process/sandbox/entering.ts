// While an instance runs, the built-in objects are as it left them, and a few of their members are the sandbox's: the
// functions that change objects give notice first, and no `constructor` leads to the host's clock or globals.
import { ModelError } from '../../../model/errors.ts';
import { sourceOf } from '../runtime/async-function.ts';
import {
  GENERATOR_FUNCTION_PROTOTYPE,
  SimulatedFunction,
  SimulatedGeneratorFunction,
} from '../runtime/function-constructors.ts';
import { changing } from '../runtime/helpers.ts';
import type { Callable, Realm } from '../runtime/realm.ts';
import { running, setRunning } from '../runtime/running.ts';
import { isShared, share } from '../runtime/shared.ts';
import { unsupported } from '../runtime/support.ts';
import { SimulatedDate } from './globals.ts';

const { apply, defineProperty, set } = Reflect;
const ARRAY_ITERATOR = Object.getPrototypeOf([].values());
const [arrayValues, arrayNext] = [Array.prototype.values, ARRAY_ITERATOR.next];

interface Substitute {
  readonly owner: object;
  readonly key: string;
  readonly own: unknown;
  readonly hosts: unknown;
}

const substitute = (owner: object, key: string, own: unknown): Substitute => ({
  owner,
  key,
  own: share(own),
  hosts: Reflect.get(owner, key),
});

/** `prepare` gives the arguments to go on with when the first is a shared object. */
function guarding(owner: object, names: string, prepare: (values: unknown[], name: string) => unknown[]): Substitute[] {
  return names.split(' ').map((name) => {
    const original = Reflect.get(owner, name);
    const guard = (...values: unknown[]): unknown =>
      apply(original, owner, isShared(changing(values[0])) ? prepare(values, name) : values);
    return substitute(owner, name, Object.defineProperties(guard, Object.getOwnPropertyDescriptors(original)));
  });
}

/** A property that is not configurable could not be taken away again. */
function removable(target: unknown, key: PropertyKey, descriptor: unknown): unknown {
  const isFixed = Object.getOwnPropertyDescriptor(target, key)?.configurable === false;
  return isFixed ? descriptor : Object.create(descriptor as object, { configurable: { value: true } });
}

const defining = ([target, key, descriptor]: unknown[]): unknown[] => [
  target,
  key,
  removable(target, key as PropertyKey, descriptor),
];
const definingAll = ([target, all]: unknown[]): unknown[] => [
  target,
  Object.fromEntries(
    Reflect.ownKeys(all as object).map((key) => [key, removable(target, key, Reflect.get(all as object, key))]),
  ),
];
const forGood = (_: unknown[], name: string): never => unsupported(`${name} on a built-in object`, 'calls');

function onReceiver(name: string): Substitute {
  const original: Callable = Reflect.get(Object.prototype, name);
  return substitute(Object.prototype, name, function (this: unknown, ...values: unknown[]) {
    return apply(original, changing(this), values);
  });
}

const SUBSTITUTES: readonly Substitute[] = [
  ...guarding(Object, 'assign setPrototypeOf', (values) => values),
  ...guarding(Reflect, 'set deleteProperty setPrototypeOf', (values) => values),
  ...[Object, Reflect].flatMap((owner) => guarding(owner, 'defineProperty', defining)),
  ...guarding(Object, 'defineProperties', definingAll),
  ...guarding(Object, 'freeze seal preventExtensions', forGood),
  ...guarding(Reflect, 'preventExtensions', forGood),
  ...['__defineGetter__', '__defineSetter__'].map(onReceiver),
  substitute(Function.prototype, 'toString', function (this: object) {
    return sourceOf(this);
  }),
  substitute(Function.prototype, 'constructor', SimulatedFunction),
  substitute(GENERATOR_FUNCTION_PROTOTYPE, 'constructor', SimulatedGeneratorFunction),
  substitute(Date.prototype, 'constructor', SimulatedDate),
];

function install(which: 'own' | 'hosts'): void {
  for (const one of SUBSTITUTES) {
    if (!set(one.owner, one.key, one[which])) defineProperty(one.owner, one.key, { value: one[which] });
  }
}

function enter(realm: Realm): void {
  setRunning(realm);
  install('own');
  realm.changes.toggle();
}

function leave(): void {
  const { changes, launch } = running();
  // Node's promises and queues do not notice such changes, and Weft's would.
  const arraysWork =
    Array.prototype[Symbol.iterator] === arrayValues && ARRAY_ITERATOR.next === arrayNext && !(0 in Array.prototype);
  changes.toggle();
  install('hosts');
  setRunning(undefined);
  if (!arraysWork)
    throw new ModelError(`${launch.id} changes how all arrays are indexed or iterated, which Weft does not simulate.`);
}

/** Runs an instance's code. */
export function inside(realm: Realm, run: () => void): void {
  enter(realm);
  try {
    run();
  } finally {
    leave();
  }
}

/** From inside an instance, runs Weft's own code. */
export function outside<TResult>(run: () => TResult): TResult {
  const realm = running();
  try {
    leave();
    return run();
  } finally {
    enter(realm);
  }
}
