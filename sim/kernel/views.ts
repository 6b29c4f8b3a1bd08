import { hasParts, mapLeaves, partsOf, rebuild, speciesOf } from './codec.ts';
import { type Forms, freeze } from './forms.ts';
import { asModel } from './purity.ts';
import type { Values } from './values.ts';

/**
 * - `real` keeps the order of keys, and makes objects one if they are equal in that too.
 * - `sorted` has the same objects, with their keys sorted.
 * - `equal` has sorted keys, and makes all equal objects one.
 */
export type View = 'real' | 'sorted' | 'equal';

/**
 * Values as they are shown to code that looks at several actors or several states. In JavaScript those never share an
 * object, so there `===` can only be meant to ask for equality. Constants stay themselves.
 */
export class Views {
  /** Whether two equal objects have been shown with their keys in different orders. Until then, the views agree on `===`. */
  ordersDiffer = false;
  private readonly values: Values;
  private readonly forms: Forms;
  private readonly shown = { real: new WeakMap(), sorted: new WeakMap(), equal: new WeakMap() };
  private readonly objects: Map<unknown, object> = new Map();
  /** For each object met, the orders of its own keys and of its parts'. For each value, the first such. */
  private readonly orders: WeakMap<object, unknown> = new WeakMap();
  private readonly firstOrders: Map<unknown, unknown> = new Map();

  constructor(values: Values, forms: Forms) {
    this.values = values;
    this.forms = forms;
  }

  of<TValue extends object>(root: TValue, view: View): TValue {
    const known = this.shown[view].get(root);
    if (known) return known;
    const finish = (mapped: object, original: object): object => this.finish(mapped, original, view, original === root);
    const shown = asModel(() => mapLeaves(root, (leaf) => leaf, finish), false);
    this.shown[view].set(root, shown);
    return shown;
  }

  private finish(mapped: object, original: object, view: View, isRoot: boolean): object {
    const { values, orders, objects } = this;
    const keys = Array.isArray(original) || speciesOf(original) ? undefined : Object.keys(original);
    const inner = partsOf(original).flatMap((part) => (hasParts(part) ? [orders.get(part)] : []));
    const [value, order] = values.internAgain([original, [keys, inner]], 'A context');
    orders.set(original, order);
    if (!this.firstOrders.has(value)) this.firstOrders.set(value, order);
    this.ordersDiffer ||= this.firstOrders.get(value) !== order;

    const key = values.intern([view, value, view === 'equal' || order], 'A context');
    const isConstant = !isRoot && this.forms.isConstant(original);
    if (!objects.has(key)) {
      const made = isConstant
        ? original
        : keys && view !== 'real'
          ? rebuild(mapped, partsOf(mapped), keys.toSorted())
          : mapped;
      freeze(made);
      objects.set(key, made);
    }
    return isConstant ? original : (objects.get(key) as object);
  }
}
