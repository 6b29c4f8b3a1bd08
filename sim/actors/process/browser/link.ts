// How a tab's objects reach the devices of their origin: values are cloned to text, and events come back by number.
import { DevalueError } from 'devalue';
import { type Clone, cloneOf } from '../../../devices/origin/clones.ts';
import type { Request } from '../../../devices/registry.ts';
import type { Waiting } from '../runtime/port.ts';
import type { Realm } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { unsupported } from '../runtime/support.ts';

/** A value of which each instance of a program has its own. */
export function perInstance<TValue>(make: () => TValue): () => TValue {
  const values = new WeakMap<Realm, TValue>();
  return () => values.get(running()) ?? (values.set(running(), make()).get(running()) as TValue);
}

/** Numbers things of one kind from 1, in each instance. */
export function numbering(): () => number {
  const counter = perInstance(() => ({ last: 0 }));
  return () => ++counter().last;
}

/** For a value that `structuredClone` has made. */
export function textOfClone(value: unknown): Clone {
  try {
    return cloneOf(value);
  } catch (error) {
    if (!(error instanceof DevalueError)) throw error;
    return unsupported(`a value of this kind (${error.message})`, 'stores or posts');
  }
}

/** One channel of the mailbox, whose events are each for the object of some number. It listens while there are any. */
export class Inbox<TEvent extends { readonly id: number }> {
  readonly channel: string;
  readonly #hearers: Map<number, (event: TEvent) => void> = new Map();
  waiting: Waiting | undefined;

  constructor(channel: string) {
    this.channel = channel;
  }

  add(id: number, hear: (event: TEvent) => void): void {
    this.waiting ??= running().port.listen<TEvent>(this.channel, (event) => this.#hearers.get(event.id)?.(event));
    this.#hearers.set(id, hear);
  }

  remove(id: number): void {
    this.#hearers.delete(id);
    if (this.#hearers.size > 0) return;
    running().port.cancel(this.waiting);
    this.waiting = undefined;
  }

  /** Makes a call whose answers come here. Unless it `isLasting`, only another process on the host could see its order. */
  tell(request: Request, { isLasting = false } = {}): void {
    const { port, launch } = running();
    if (launch.isAlone && !isLasting) port.tell(request, this.waiting);
    else port.tellInOrder(request, this.waiting);
  }
}
