const texts = new WeakMap<object, string>();

/** The JSON of an interned value. It orders values by content, where ids would order them by first sighting. */
export function textOf(interned: object): string {
  let text = texts.get(interned);
  if (text === undefined) {
    text = JSON.stringify(interned);
    texts.set(interned, text);
  }
  return text;
}

function asJson(value: unknown): unknown {
  return value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? null : value;
}

/** Whether two values are equal once saved in a scenario. */
export function sameJson(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return asJson(left) === asJson(right);
  if (Array.isArray(left) || Array.isArray(right)) {
    if (!Array.isArray(left) || !Array.isArray(right) || left.length !== right.length) return false;
    return left.every((item, index) => sameJson(item, right[index]));
  }
  const [first, second] = [left as Record<string, unknown>, right as Record<string, unknown>];
  for (const key in first) {
    if ((first[key] === undefined) !== (second[key] === undefined) || !sameJson(first[key], second[key])) return false;
  }
  for (const key in second) if (second[key] !== undefined && !Object.hasOwn(first, key)) return false;
  return true;
}
