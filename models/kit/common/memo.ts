/** Caches by the identity of an immutable argument. The engine makes equal parts of contexts the same object. */
export function memo<TKey extends object, TValue extends object>(derive: (key: TKey) => TValue): (key: TKey) => TValue {
  const cache = new WeakMap<TKey, TValue>();
  return (key) => {
    let value = cache.get(key);
    if (!value) {
      value = derive(key);
      cache.set(key, value);
    }
    return value;
  };
}
