/** A function of an object that never changes, worked out once for as long as the object lives. */
export function remembered<TKey extends object, TResult extends object>(
  compute: (key: TKey) => TResult,
): (key: TKey) => TResult {
  const known = new WeakMap<TKey, TResult>();
  return (key) => {
    let result = known.get(key);
    if (result === undefined) {
      result = compute(key);
      known.set(key, result);
    }
    return result;
  };
}
