import type { AnyEvent } from '../model/state.ts';
import type { Form } from './forms.ts';
import type { Values } from './values.ts';

/** Numbers events, each with its form if it has one. */
export class Events {
  private readonly values: Values;
  /** For each message, call or reply, the numbers of the forms in which it has been sent, the first first. */
  private readonly sentAs: Map<AnyEvent, number[]> = new Map();

  constructor(values: Values) {
    this.values = values;
  }

  idOf(event: AnyEvent, form?: Form, what = 'An event'): number {
    const interned = this.values.intern(event, what);
    return this.values.idOf(form ? this.values.intern([interned, form], what) : interned);
  }

  /** The event is interned. */
  at(id: number): readonly [event: AnyEvent, form?: Form] {
    const known = this.values.at<AnyEvent | [AnyEvent, Form]>(id);
    return Array.isArray(known) ? (known as [AnyEvent, Form]) : [known];
  }

  noteSent(interned: AnyEvent, form: Form | undefined): void {
    const [id, ids] = [this.idOf(interned, form), this.sentAs.get(interned) ?? []];
    if (!ids.includes(id)) this.sentAs.set(interned, [...ids, id]);
  }

  formsOf(interned: AnyEvent): readonly number[] {
    return this.sentAs.get(interned) ?? [this.idOf(interned)];
  }

  /** Whether the event is a message, a call or a reply. An actor gives itself the others. */
  wasSent(id: number): boolean {
    const [event, form] = this.at(id);
    return this.sentAs.get(event)?.includes(id) || !form;
  }

  /** For each event that has been sent in several forms, those forms. */
  get variants(): Form[][] {
    const several = [...this.sentAs.values()].filter((ids) => ids.length > 1);
    return several.map((ids) => ids.map((id) => this.at(id)[1] ?? []));
  }
}
