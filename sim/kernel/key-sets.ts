/** The keys of a record, sorted. Records with the same keys in any order share one. */
export interface KeySet {
  readonly id: number;
  readonly keys: readonly string[];
}

/** Keys in the order in which a record has them. */
interface Spelling {
  readonly keys: readonly string[];
  readonly keySet: KeySet;
}

/** Among records that serve as maps, many lists of keys end alike. Only the first few are looked through. */
const MAX_SPELLINGS = 16;

function isSame(one: readonly string[], other: readonly string[]): boolean {
  if (one.length !== other.length) return false;
  for (let index = 0; index < one.length - 1; index++) if (one[index] !== other[index]) return false;
  return true;
}

/** Spares sorting and hashing the same keys for each record. */
export class KeySets {
  private readonly byLastKey: Map<string | undefined, Spelling[]> = new Map();
  private readonly byText: Map<string, KeySet> = new Map();

  of(record: object): KeySet {
    const keys = Object.keys(record);
    const last = keys.length > 0 ? keys[keys.length - 1] : undefined;
    const spellings = this.byLastKey.get(last) ?? [];
    for (let index = 0; index < spellings.length; index++) {
      if (isSame(spellings[index].keys, keys)) return spellings[index].keySet;
    }
    const sorted = keys.toSorted();
    const text = JSON.stringify(sorted);
    const keySet = this.byText.get(text) ?? { id: this.byText.size + 1, keys: sorted };
    this.byText.set(text, keySet);
    if (spellings.length < MAX_SPELLINGS) this.byLastKey.set(last, [...spellings, { keys, keySet }]);
    return keySet;
  }
}
