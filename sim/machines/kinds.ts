import type { AnyEventObject } from 'xstate';
import { sameJson, textOf } from '../kernel/json.ts';
import type { ActorSpec, ChoiceData, InvokeOutcomes, Role } from '../model/actor.ts';
import type { Allowance, Network } from '../model/network.ts';
import type { ActorState } from '../model/state.ts';
import { outcomesOf, type Timer } from './actions.ts';
import { covers } from './chart.ts';
import { type Envelope, frontOf, type InboxContext } from './inbox.ts';
import type { Shell } from './shell.ts';

/** A kind of step that one component offers: a model's choice, a timer, an invoke's end, or a move of the network. */
export interface Kind {
  readonly name: string;
  readonly role: Role;
  readonly budget?: string;
  /** A quick test on the chart alone, which spares listing the options. */
  possible(shell: Shell): boolean;
  options(state: ActorState, shell: Shell): readonly ChoiceData[];
  allows?(state: ActorState, data: ChoiceData): boolean;
  eventOf(data: ChoiceData): AnyEventObject;
  /** The data as a scenario spells it. */
  shown(data: ChoiceData): ChoiceData;
  /** Fairness is owed to each duty: a choice as a whole, but each message, timer and invoke by itself. */
  dutyOf(data: ChoiceData): string;
}

const NO_DATA: readonly ChoiceData[] = [{}];

function choiceKinds(spec: ActorSpec): Kind[] {
  return Object.entries(spec.choices ?? {}).flatMap(([name, choice]): Kind[] => {
    if (!choice) return [];
    const kind: Kind = {
      name,
      role: choice.role ?? 'progress',
      budget: choice.budget,
      possible: ({ descriptors }) => covers(descriptors, name),
      options: (state) => (choice.options ? choice.options(state) : NO_DATA),
      allows: choice.allows,
      eventOf: (data) => {
        if (typeof data !== 'object' || data === null || Array.isArray(data) || 'type' in data) {
          throw new Error('each option must be an object of event fields, without "type".');
        }
        return { ...data, type: name };
      },
      shown: (data) => data,
      dutyOf: () => name,
    };
    return [kind];
  });
}

const timerKind: Kind = {
  name: 'after',
  role: 'progress',
  possible: ({ pending }) => pending.timers.length > 0,
  // A timer cannot overtake one that started no later and is no longer. Any other order is possible.
  options: (_, { pending: { timers } }) =>
    timers
      .filter(({ delay }, at) => timers.slice(0, at).every((earlier) => earlier.delay > delay))
      .map((timer) => ({ timer })),
  eventOf: ({ timer }) => ({ type: 'weft.timer', timer, event: (timer as Timer).event }),
  shown: (data) => {
    const { id, event, to, delay } = data.timer as Timer;
    return id === undefined ? { timer: event.type, event, to, delay } : { timer: id.replace(/^xstate\.after\./, '') };
  },
  dutyOf: ({ timer }) => `after ${textOf(timer as Timer)}`,
};

function settleKind(spec: ActorSpec, name: 'resolve' | 'reject'): Kind {
  const [list, field, prefix] =
    name === 'resolve' ? (['outputs', 'output', 'done'] as const) : (['errors', 'error', 'error'] as const);
  const listed = (outcomes: InvokeOutcomes | undefined, input: unknown): readonly unknown[] => {
    const given = outcomes?.[list] ?? [];
    const values = typeof given === 'function' ? given(input as never) : given;
    return values.map((value) =>
      value instanceof Error ? { ...value, name: value.name, message: value.message } : value,
    );
  };
  return {
    name,
    role: 'progress',
    possible: ({ pending }) => pending.invocations.length > 0,
    options: (_, { pending }) =>
      pending.invocations.flatMap((invocation) =>
        listed(outcomesOf(spec, invocation), invocation.input).map((value) => ({
          invoke: invocation.id,
          [field]: value,
        })),
      ),
    eventOf: (data) => ({
      type: 'weft.settle',
      id: data.invoke,
      event: { type: `xstate.${prefix}.actor.${data.invoke}`, actorId: data.invoke, [field]: data[field] },
    }),
    shown: (data) => data,
    dutyOf: ({ invoke }) => `invoke ${invoke}`,
  };
}

export function actorKinds(spec: ActorSpec): Kind[] {
  return [...choiceKinds(spec), timerKind, settleKind(spec, 'resolve'), settleKind(spec, 'reject')];
}

export function isLasting({ order, duplicate }: Network): boolean {
  return order === 'unordered' && duplicate === true;
}

/** The budgets of the network's faults, named after their steps. */
export function faultBudgets({ drop, duplicate, partition }: Network): [string, number][] {
  return Object.entries({ drop, duplicate, partition }).flatMap(([name, allowance]): [string, number][] =>
    typeof allowance === 'number' ? [[`network.${name}`, allowance]] : [],
  );
}

function messageKind(network: Network, name: string, lost: boolean): Kind {
  const shown = (data: ChoiceData): ChoiceData => {
    const { from, message } = data.envelope as Envelope;
    return { from, message: network.label ? network.label(message) : message };
  };
  return {
    name,
    role: 'progress',
    possible: () => true,
    options: ({ context }) => {
      const options = frontOf(context as InboxContext, lost).map((envelope) => ({ envelope }));
      const labels = network.label && options.length > 1 ? options.map(shown) : [];
      const twice = labels.find((label, index) => labels.findIndex((other) => sameJson(label, other)) !== index);
      if (twice) throw new Error(`two different messages from ${twice.from} have the label "${twice.message}".`);
      return options;
    },
    eventOf: ({ envelope }) => ({ type: name, envelope }),
    shown,
    dutyOf: ({ envelope }) => `${name} ${textOf(envelope as Envelope)}`,
  };
}

function linkKind(name: string, senders: (context: InboxContext) => readonly string[]): Kind {
  return {
    name,
    role: 'progress',
    possible: ({ descriptors }) => covers(descriptors, name),
    options: ({ context }) => senders(context as InboxContext).map((from) => ({ from })),
    eventOf: ({ from }) => ({ type: name, from }),
    shown: (data) => data,
    dutyOf: ({ from }) => `${name} ${from}`,
  };
}

function asFault(kind: Kind, allowance: Allowance | undefined): Kind[] {
  if (!allowance) return [];
  return [{ ...kind, role: 'fault', budget: allowance === true ? undefined : `network.${kind.name}` }];
}

export function inboxKinds(network: Network): Kind[] {
  // A link is only cut with a message on it: cutting it earlier shows no difference.
  const busy = ({ queue, down }: InboxContext): string[] =>
    [...new Set(queue.map(({ envelope }) => envelope.from))].filter((from) => !down.includes(from));
  return [
    messageKind(network, 'deliver', false),
    ...(network.resend ? [messageKind(network, 'resend', true)] : []),
    ...(network.partition ? [linkKind('heal', ({ down }) => down)] : []),
    ...asFault(messageKind(network, 'duplicate', false), !isLasting(network) && network.duplicate),
    ...asFault(messageKind(network, 'drop', false), network.drop),
    ...asFault(linkKind('partition', busy), network.partition),
  ];
}
