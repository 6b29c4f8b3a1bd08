import type { AnyEvent } from '../model/state.ts';
import type { Representation } from './representations.ts';
import type { Name, Values } from './values.ts';

/** Numbers events, each with its representation if it has one. */
export class Events {
  /** Whether some event has been sent in several representations. */
  hasVariants = false;
  private readonly values: Values;
  /** For each message, call or reply, the numbers of the representations in which it has been sent, the first first. */
  private readonly sentAs: Map<AnyEvent, number[]> = new Map();

  constructor(values: Values) {
    this.values = values;
  }

  idOf(event: AnyEvent, representation?: Representation, what: Name = 'An event'): number {
    const interned = this.values.intern(event, what);
    return this.values.idOf(representation ? this.values.compose(undefined, [interned, representation]) : interned);
  }

  /** The event is interned. */
  at(id: number): readonly [event: AnyEvent, representation?: Representation] {
    const known = this.values.at<AnyEvent | [AnyEvent, Representation]>(id);
    return Array.isArray(known) ? (known as [AnyEvent, Representation]) : [known];
  }

  noteSent(interned: AnyEvent, representation: Representation | undefined): void {
    const [id, ids] = [this.idOf(interned, representation), this.sentAs.get(interned) ?? []];
    if (ids.includes(id)) return;
    this.sentAs.set(interned, [...ids, id]);
    this.hasVariants ||= ids.length > 0;
  }

  representationsOf(interned: AnyEvent): readonly number[] {
    return this.sentAs.get(interned) ?? [this.idOf(interned)];
  }

  /** Whether the event is a message, a call or a reply. An actor gives itself the others. */
  wasSent(id: number): boolean {
    const [event, representation] = this.at(id);
    return this.sentAs.get(event)?.includes(id) || !representation;
  }

  /** For each event that has been sent in several representations, those representations. */
  get variants(): Representation[][] {
    const several = [...this.sentAs.values()].filter((ids) => ids.length > 1);
    return several.map((ids) => ids.map((id) => this.at(id)[1] ?? []));
  }
}
