/** The keys of a record, sorted. Records with the same keys in any order share one. */
export interface KeySet {
  readonly id: number;
  readonly keys: readonly string[];
}

/** The keys of a record, in the order in which it has them. */
export interface KeyOrder {
  readonly keys: readonly string[];
  readonly keySet: KeySet;
  readonly isSorted: boolean;
}

/** Among records that serve as maps, many lists of keys end alike. Only the first few are looked through. */
const MAX_CANDIDATES = 16;

function isSame(one: readonly string[], other: readonly string[]): boolean {
  if (one.length !== other.length) return false;
  for (let index = 0; index < one.length; index++) if (one[index] !== other[index]) return false;
  return true;
}

/** Spares sorting and hashing the same keys for each record. */
export class KeyOrders {
  private readonly byLastKey: Map<string | undefined, KeyOrder[]> = new Map();
  private readonly keySets: Map<string, KeySet> = new Map();

  of(record: object): KeyOrder {
    const keys = Object.keys(record);
    const last = keys.length > 0 ? keys[keys.length - 1] : undefined;
    const candidates = this.byLastKey.get(last) ?? [];
    for (let index = 0; index < candidates.length; index++) {
      if (isSame(candidates[index].keys, keys)) return candidates[index];
    }
    const sorted = keys.toSorted();
    const text = JSON.stringify(sorted);
    const keySet = this.keySets.get(text) ?? { id: this.keySets.size + 1, keys: sorted };
    this.keySets.set(text, keySet);
    const order = { keys, keySet, isSorted: isSame(keys, sorted) };
    if (candidates.length < MAX_CANDIDATES) this.byLastKey.set(last, [...candidates, order]);
    return order;
  }
}
