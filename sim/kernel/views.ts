// Values as they are shown to code that looks at several actors or several states. In JavaScript those never share an
// object, so there `===` can only be meant to ask for equality. A view makes equal objects one object. Constants stay
// themselves, so that they can still be recognised.
import { hasParts, partsOf, rebuild, speciesOf } from './codec.ts';
import { asModel } from './purity.ts';
import type { Known, Representations } from './representations.ts';
import type { Values } from './values.ts';

/**
 * - `real` keeps the order of keys, and makes objects one if they are equal in that too.
 * - `sorted` has the same objects, with their keys sorted.
 * - `equal` has sorted keys, and makes all equal objects one.
 */
const VIEWS = ['real', 'sorted', 'equal'] as const;
export type View = (typeof VIEWS)[number];

export class Views {
  /** Whether two equal objects have ever been shown with their keys in different orders. Until then, the views agree on `===`. */
  ordersDiffer = false;
  private readonly values: Values;
  private readonly representations: Representations;
  private readonly objects: Map<object, Known> = new Map();
  /** The values that have a real view. */
  private readonly viewed: Set<object> = new Set();
  private shown: Known[] | undefined;

  constructor(values: Values, representations: Representations) {
    this.values = values;
    this.representations = representations;
  }

  /** How many of the interned values are only the keys of views. */
  get size(): number {
    return this.objects.size;
  }

  of<TValue extends object>(root: TValue, view: View): TValue {
    const known = asModel(() => this.viewOf(this.representations.know(root, 'A context'), view), false);
    this.shown?.push(known);
    return known.object as TValue;
  }

  /** Runs code that is shown real views. The second result says whether it may have seen equal objects that are not one. */
  showing<TResult>(run: () => TResult): [result: TResult, isAmbiguous: boolean] {
    const shown: Known[] = [];
    this.shown = shown;
    try {
      const result = run();
      const parts = this.ordersDiffer ? this.representations.partsIn(shown) : [];
      return [result, new Set(parts.map(({ value }) => value)).size < parts.length];
    } finally {
      this.shown = undefined;
    }
  }

  private viewOf(known: Known, view: View): Known {
    const index = VIEWS.indexOf(view);
    known.views ??= [];
    known.views[index] ??= this.make(known, view);
    return known.views[index];
  }

  private make(known: Known, view: View): Known {
    const { object, value, layout } = known;
    const index = VIEWS.indexOf(view);
    const children = known.children.map((child) =>
      child.constant ? child : (child.views?.[index] ?? this.viewOf(child, view)),
    );
    const identity = view === 'sorted' ? [this.viewOf(known, 'real').serial] : children.map(({ serial }) => serial);
    const kind: unknown[] = [view, value, view === 'equal' ? undefined : layout];
    const key = this.values.compose(undefined, kind.concat(identity));
    let made = this.objects.get(key);
    if (made) return made;
    // The first plain object of its kind can stand for the others itself, if the view would change nothing in it.
    const isOwnView =
      view === 'real' &&
      !known.constant &&
      !speciesOf(object) &&
      children.every((child, at) => child === known.children[at]);
    made = isOwnView ? known : this.copy(known, children, view);
    this.objects.set(key, made);
    if (view === 'real' && this.viewed.has(value)) this.ordersDiffer = true;
    if (view === 'real') this.viewed.add(value);
    return made;
  }

  private copy({ object, layout }: Known, children: readonly Known[], view: View): Known {
    let next = 0;
    const parts = partsOf(object).map((part) => (hasParts(part) ? children[next++].object : part));
    const keys = view === 'real' ? undefined : layout?.keys?.toSorted();
    return this.representations.know(rebuild(object, parts, keys), 'A context');
  }
}
