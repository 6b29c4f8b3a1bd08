// A device is something outside a process that the process calls on: its host, a disk, a store. Each is a folder here
// with one value of the type `Device`, and one entry in the list of registry.ts. A device is pure functions over plain
// data. actor.ts turns devices into actors of the kernel, and a process finds the device for a call by the call's name,
// so neither of them knows any device in particular.
import type { z } from 'zod';
import type { Footprint } from '../kernel/footprint.ts';
import type { ChoiceData } from '../model/actor.ts';
import type { AnyEvent } from '../model/state.ts';

/** Bytes as a string with one character, 0 to 255, for each: equal contents are then equal values. */
export type Bytes = string;

/** What a process asks of a device. No two devices have a call of the same name. */
export interface Call {
  readonly call: string;
}

/** The fields of the error that Node would throw. */
export interface Failure {
  readonly code: string;
  readonly syscall: string;
  readonly path?: string;
  readonly dest?: string;
}

export interface Answer {
  readonly value?: unknown;
  readonly error?: Failure;
}

/**
 * Two ways to an answer, of which search tries both, and `setup` and `verify` the first. As a rule, `whole` is what the
 * `parts` come to if nothing falls between them, which keeps runs short. Their calls must differ in their `subject`.
 */
export interface Divisible<TCall> {
  readonly whole: TCall;
  readonly parts: Routine<TCall>;
}

export type Yielded<TCall> = TCall | Divisible<TCall> | Routine<TCall>[];

/** A function that makes several calls. It yields a call, or routines to run side by side. A failure is thrown into it. */
export type Routine<TCall, TValue = unknown> = Generator<Yielded<TCall>, TValue, unknown>;

/** What a process tells every device that listens. `owner` is its actor id. */
export type Notice = { readonly owner: string } & (
  | { readonly type: 'weft.attach'; readonly callsCanFail?: boolean }
  | { readonly type: 'weft.ended'; readonly isKilled?: boolean }
  | { readonly type: 'weft.endFaults' | 'weft.readTime' }
  | { readonly type: 'weft.launched'; readonly pid: number }
  | { readonly type: 'weft.advance'; readonly now: number }
  /** From another host, which has changed fields that all hosts have in common. */
  | { readonly type: 'weft.common'; readonly set: { readonly now?: number } }
);

/**
 * An event for a process, such as a message or the grant of a lock. It waits in the process's mailbox, and is heard in a
 * later step. It is dropped if the process does not listen to its channel, stops listening, or ends.
 */
export interface Posted {
  readonly owner: string;
  /** The events of one channel are heard in order. A scenario names the step by it. */
  readonly channel: string;
  /** What the listener is given. Plain JSON. */
  readonly value?: unknown;
  /** What the process does in hearing it, such as `gets the lock "a"`. */
  readonly says: string;
  /** Makes it a message from that process, which diagrams draw. */
  readonly message?: { readonly from: string; readonly label: string };
  /** It opens its channel: the listener of this other channel gets it, and may then listen to the new one. */
  readonly via?: string;
  /** It may be heard before earlier events of its channel, which are then lost. */
  readonly overtakes?: true;
  /** It may be heard in one callback with the event before it, as two messages are that come in one chunk. */
  readonly joins?: true;
}

export interface Update<TContext> {
  /** The fields of the context that change. */
  readonly set?: Partial<TContext>;
  readonly posts?: readonly Posted[];
  /** Effects for the kernel, such as a `call` that gives a process an event within the same step. */
  readonly effects?: readonly AnyEvent[];
}

/** One way in which a call can go wrong: the process's step `fail` if it has an error, and otherwise `shortWrite`. */
export interface CallFault<TCall = Call> {
  readonly error?: Failure;
  /** The call that reaches the device in its place. Without one, nothing does. */
  readonly instead?: TCall;
  /** What it adds to the step's data in a scenario, and to the step's sentence. */
  readonly data?: ChoiceData;
  readonly remark?: string;
}

/** A fault that is a step of the device's actor. The devices of one actor that name the same fault take it together. */
export interface Fault<TContext> {
  /** It happens in the ordinary course of things: no parameter asks for it, and nothing has to recover from it. */
  readonly isOrdinary?: boolean;
  /** False once its budget is spent. */
  possible?(context: TContext): boolean;
  /** The ways in which it can strike, the mildest first. Without this, there is one. */
  options?(context: TContext): readonly ChoiceData[];
  strike(context: TContext, data: ChoiceData): Update<TContext>;
  /** What it touches. Without this, it conflicts with every step. */
  readonly footprint?: Footprint;
  describe(before: TContext, after: TContext): string;
}

/**
 * `TContext` is the fields of its actor's context that it reads. A `TRequest` is one of Node's functions that makes
 * several calls, such as `readFile`.
 */
export interface Device<TContext = object, TCall extends Call = Call, TRequest extends Call = never> {
  /** The id that its actor has by default. Devices with the same id share an actor, and can read each other's fields. */
  readonly actor: string;
  /** All hosts share it. Otherwise each has its own. */
  readonly spansHosts?: boolean;
  /** The type of the event that carries a call to that actor. */
  readonly event: string;
  readonly calls: readonly TCall['call'][];
  /** The parameters that it adds to a program model, such as the budgets of its faults. */
  readonly params?: z.ZodRawShape;
  readonly routines?: { readonly [TOne in TRequest as TOne['call']]: (request: TOne) => Routine<TCall> };
  readonly faults?: Readonly<Record<string, Fault<TContext>>>;
  /** Its first fields, from its parameters and from what `save` gave. */
  start(options: object): Partial<TContext>;
  /** What a program's `setup` leaves behind for `start`. */
  save?(context: TContext): object;
  /** Carries out a call, as one atomic step. What cannot be answered yet is answered with nothing, and posted later. */
  perform(context: TContext, call: TCall, owner: string): Update<TContext> & { readonly answer: Answer };
  /** What a call touches there and then. Without this, each call conflicts with every step. */
  footprint?(context: TContext, call: TCall, owner: string): Footprint;
  /** Likewise, for what it does when it hears a notice. */
  noticeFootprint?(context: TContext, notice: Notice): Footprint;
  hear?(context: TContext, notice: Notice): Update<TContext> | undefined;
  callFaults?(call: TCall): readonly CallFault<TCall>[];
  /** Whether this call is never a request's last, or nobody can tell when it takes effect. Its answer is never held back. */
  isUnobservable?(call: TCall, request: Call): boolean;
  /** Whether a request may change what another finds. In `verify`, calls race only while such a request is in flight. */
  changes?(request: TCall | TRequest): boolean;
  /** Whether Node comes back to its event loop between the calls of this request, and so runs immediates meanwhile. */
  isStepwise?(request: Call): boolean;
  /** What a call is about, as a scenario spells it: its path, say. */
  subject(call: TCall | TRequest): ChoiceData;
  /** What the caller does, such as `reads /a`. A call that is only told may give '', to go unmentioned. */
  describe(call: TCall): string;
  /** What a call that succeeded gave. Undefined if there is nothing to tell. */
  describeValue?(call: TCall, value: unknown, now: number): string | undefined;
  /** Its fields of a program model's `view`. */
  view?(context: TContext): object;
}
