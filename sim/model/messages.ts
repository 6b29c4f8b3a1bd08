import { call, type Effect, reply, send } from './effects.ts';
import type { EventOf, Machine, Typed } from './machine.ts';

type Taken<TEntry> = TEntry extends Machine ? EventOf<TEntry> : TEntry;

/** What every one of the targets takes. A parameter's type is inferred as the intersection of its candidates. */
type TakenByAll<TActors, TTo extends keyof TActors> = (
  TTo extends unknown
    ? (event: Taken<TActors[TTo]>) => void
    : never
) extends (event: infer TEvent) => void
  ? TEvent
  : never;

export interface Messages<TActors> {
  send<TTo extends keyof TActors & string>(
    to: TTo | readonly TTo[],
    message: NoInfer<TakenByAll<TActors, TTo>>,
  ): Effect;
  call<TTo extends keyof TActors & string>(to: TTo, event: NoInfer<TakenByAll<TActors, TTo>>): Effect;
  reply(event: Taken<TActors[keyof TActors]>): Effect;
}

/** `send`, `call` and `reply`, typed by what each actor takes: its events, or `typeof` its machine. */
export function messages<TActors extends Record<keyof TActors, Typed | Machine>>(): Messages<TActors> {
  return { send, call, reply } as unknown as Messages<TActors>;
}
