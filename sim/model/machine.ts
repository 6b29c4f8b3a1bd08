// An xstate machine, described by its shape. The kernel imports these types, and must not depend on xstate.

/** Data whose type only the model knows. */
// biome-ignore lint/suspicious/noExplicitAny: a model uses such data without casts, as xstate's own types let it.
type Unchecked = any;

export type AnyFields = Record<string, Unchecked>;

export type Typed = { type: string };
export type AnyEvent = Typed & AnyFields;

export type StateValue = string | { [region: string]: StateValue | undefined };

export interface Machine {
  readonly id: string;
  readonly config: { readonly id?: string };
  readonly states: object;
  readonly events: string[];
  getInitialSnapshot(scope: never, input?: never): { context: unknown; matches(value: never): boolean };
  transition(snapshot: never, event: Unchecked, scope: never): unknown;
}

type SnapshotOf<TMachine extends Machine> = ReturnType<TMachine['getInitialSnapshot']>;

export type ContextOf<TMachine extends Machine> = SnapshotOf<TMachine>['context'];
export type ValueOf<TMachine extends Machine> = Parameters<SnapshotOf<TMachine>['matches']>[0];
export type InputOf<TMachine extends Machine> = Parameters<TMachine['getInitialSnapshot']>[1];
export type EventOf<TMachine extends Machine> = TMachine extends {
  transition(snapshot: never, event: infer TEvent extends Typed, scope: never): unknown;
}
  ? TEvent
  : never;
