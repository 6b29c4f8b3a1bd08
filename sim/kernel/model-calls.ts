import { isWeftError, ModelError } from '../model/errors.ts';
import type { Reaction, Reactions } from './behaviour.ts';
import { copyOf } from './codec.ts';
import { asModel, impure, purely } from './purity.ts';
import type { Representations } from './representations.ts';
import type { Values } from './values.ts';

const listOf = (reactions: Reactions | undefined): readonly Reaction[] =>
  !reactions ? [] : 'control' in reactions ? [reactions] : reactions;

/** A reaction as data. The order in which parallel states were entered is left out, as representations are. */
const dataOf = (reactions: Reactions | undefined): unknown[] =>
  listOf(reactions).map(({ control, context, hidden, effects }) => [
    control.likeness ?? control.id,
    context,
    hidden,
    effects,
  ]);

/** How one actor's code is called. `where` names the call in a refusal, and `given` is what it must leave alone. */
export class ModelCalls {
  private readonly values: Values;
  /** Undefined for an actor by value. */
  private readonly representations: Representations | undefined;

  constructor(values: Values, representations: Representations | undefined) {
    this.values = values;
    this.representations = representations;
  }

  react<TResult extends Reactions | undefined>(where: () => string, given: unknown[], run: () => TResult): TResult {
    const first = this.once(where, given, run);
    if (first && this.representations) this.compare(where, dataOf(first), dataOf(this.once(where, given, run)));
    return first;
  }

  list<TItem>(where: () => string, given: unknown[], run: () => TItem[]): TItem[] {
    const first = this.once(where, given, run);
    if (first.length > 0 && this.representations) this.compare(where, first, this.once(where, given, run));
    return first;
  }

  /** Whether a call gives reactions that equal these. */
  gives(expected: Reactions | undefined, where: () => string, run: () => Reactions | undefined): boolean {
    return this.representations?.agree(dataOf(expected), dataOf(this.once(where, [], run))) ?? true;
  }

  /**
   * A write to a frozen object fails without a word in sloppy code, as much of CommonJS is, and under a `catch`. The
   * search would go on as if it had not been made. So this makes a call on a copy that can be changed.
   */
  refuseChangeInPlace<TGiven>(where: () => string, given: TGiven, run: (copy: TGiven) => unknown): void {
    const copy = copyOf(given);
    const before = this.values.intern(copy, where);
    try {
      this.once(where, [], () => run(copy));
    } catch (error) {
      // A copy is none of the model's constants, which it may well be thrown by.
      if (!isWeftError(error)) throw error;
    }
    if (this.values.intern(copy, where) === before) return;
    throw new ModelError(
      `${where()}, changes its context or the event in place. Copy it first, or say actor(machine, { mutates: true }).`,
    );
  }

  private once<TResult>(where: () => string, given: unknown[], run: () => TResult): TResult {
    return purely(where, () => this.values.guarding(given, () => asModel(run)));
  }

  /** Only a second run shows which objects of a result are the code's constants, and which are new. */
  private compare(where: () => string, first: unknown, second: unknown): void {
    try {
      if (this.representations?.agree(first, second)) return;
    } catch (error) {
      // What cannot be keyed is refused when it is interned, with the place where it lies.
      if (isWeftError(error)) return;
      throw error;
    }
    throw impure(`${where()} is impure: the same input gave two different results.`);
  }
}
