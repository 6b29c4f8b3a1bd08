// Tells whether a model's code looks at the order of some keys. Copying a record only passes its order on.
import { inModel } from '../kernel/purity.ts';

type Lister = (value: never, ...rest: never[]) => unknown;
type Method = (...given: unknown[]) => unknown;

const LISTERS: readonly (readonly [object, string])[] = [
  [Object, 'keys'],
  [Object, 'values'],
  [Object, 'entries'],
  [Object, 'getOwnPropertyNames'],
  [Reflect, 'ownKeys'],
];

/** A list in an order that must not matter. It allows what gives the same result in any order. */
function unordered(items: unknown[], look: () => void): unknown[] {
  const eachAlone =
    (name: 'every' | 'some' | 'map' | 'filter'): Method =>
    (callback) => {
      // With an index, or by changing something outside, a callback could tell the order.
      if ((callback as Method).length > 1 || /\+\+|--|[^=!<>]=[^=>]|\.(push|unshift|add|set)\(/.test(String(callback)))
        look();
      const result = (items[name] as Method)(callback);
      return Array.isArray(result) ? unordered(result, look) : result;
    };
  const sorted: Method = (compare) => {
    const [forward, backward] = [items, items.toReversed()].map((list) => list.toSorted(compare as undefined));
    if (forward.some((item, index) => item !== backward[index])) look();
    return forward;
  };
  const methods = new Map<unknown, unknown>([
    ['length', items.length],
    ['includes', (item: unknown) => items.includes(item)],
    ['sort', sorted],
    ['toSorted', sorted],
    ...(['every', 'some', 'map', 'filter'] as const).map((name) => [name, eachAlone(name)] as const),
  ]);
  return new Proxy(items, {
    get(target, key): unknown {
      if (!methods.has(key)) look();
      return methods.has(key) ? methods.get(key) : Reflect.get(target, key);
    },
  });
}

/** Runs `work`, and says whether a model's code has looked at the order of two of `keys`. `for...in` goes unseen. */
export function watchingKeyOrder(keys: ReadonlySet<string>, work: () => void): boolean {
  const [{ keys: keysOf }, { stringify }] = [Object, JSON];
  let looked = false;
  const look = (): void => {
    looked = true;
  };
  const varies = (value: unknown): boolean =>
    inModel() && typeof value === 'object' && value !== null && keysOf(value).filter((key) => keys.has(key)).length > 1;
  const originals = LISTERS.map(([owner, name]) => Reflect.get(owner, name) as Lister);
  for (const [index, [owner, name]] of LISTERS.entries()) {
    const list = originals[index];
    Reflect.set(owner, name, (value: never) =>
      varies(value) ? unordered(list(value) as unknown[], look) : list(value),
    );
  }
  JSON.stringify = (value: unknown, ...rest: never[]): string => {
    if (inModel()) stringify(value, (_, part) => (varies(part) && look()) || part);
    return stringify(value, ...rest);
  };
  try {
    work();
  } finally {
    for (const [index, [owner, name]] of LISTERS.entries()) Reflect.set(owner, name, originals[index]);
    JSON.stringify = stringify;
  }
  return looked;
}
