import type { Rule as AnyRule } from '../kernel/behaviour.ts';
import { sameJson, textOf } from '../kernel/json.ts';
import type { Envelope } from '../kernel/outputs.ts';
import type { ActorSpec, ChoiceData, InvokeOutcomes } from '../model/actor.ts';
import { type Allowance, isLasting, type Network } from '../model/network.ts';
import { covers } from './chart.ts';
import type { ChartControl } from './control.ts';
import { frontOf, type InboxContext } from './inbox.ts';
import { outcomesOf, pendingOf, type Timer } from './pending.ts';

type Rule = AnyRule<ChartControl>;

const NO_DATA: readonly ChoiceData[] = [{}];

function choiceRules(spec: ActorSpec): Rule[] {
  return Object.entries(spec.choices ?? {}).flatMap(([name, choice]): Rule[] => {
    if (!choice) return [];
    const rule: Rule = {
      name,
      role: choice.role ?? 'progress',
      budget: choice.budget,
      possible: ({ control }) => covers(control.descriptors, name),
      options: (state) => (choice.options ? choice.options(state) : NO_DATA),
      allows: choice.allows,
      eventOf: (data) => {
        if (typeof data !== 'object' || data === null || Array.isArray(data) || 'type' in data) {
          throw new Error('each option must be an object of event fields, without "type".');
        }
        return { ...data, type: name };
      },
      declared: true,
    };
    return [rule];
  });
}

const timerRule: Rule = {
  name: 'after',
  role: 'progress',
  possible: (local) => pendingOf(local).timers.length > 0,
  // A timer cannot overtake one that started no later and is no longer. Any other order is possible.
  options: (_, local) =>
    pendingOf(local)
      .timers.filter(({ delay }, at, timers) => timers.slice(0, at).every((earlier) => earlier.delay > delay))
      .map((timer) => ({ timer })),
  eventOf: ({ timer }) => ({ type: 'weft.timer', timer, event: (timer as Timer).event }),
  shown: (data) => {
    const { id, event, to, delay } = data.timer as Timer;
    return id === undefined ? { timer: event.type, event, to, delay } : { timer: id.replace(/^xstate\.after\./, '') };
  },
  dutyOf: ({ timer }) => `after ${textOf(timer as Timer)}`,
};

function settleRule(spec: ActorSpec, name: 'resolve' | 'reject'): Rule {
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
    possible: (local) => pendingOf(local).invocations.length > 0,
    options: (_, local) =>
      pendingOf(local).invocations.flatMap((invocation) =>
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
    dutyOf: ({ invoke }) => `invoke ${invoke}`,
  };
}

export function actorRules(spec: ActorSpec): Rule[] {
  return [...choiceRules(spec), timerRule, settleRule(spec, 'resolve'), settleRule(spec, 'reject')];
}

/** The budgets of the network's faults, named after their steps. */
export function faultBudgets({ drop, duplicate, partition }: Network): [string, number][] {
  return Object.entries({ drop, duplicate, partition }).flatMap(([name, allowance]): [string, number][] =>
    typeof allowance === 'number' ? [[`network.${name}`, allowance]] : [],
  );
}

function messageRule(network: Network, name: string, lost: boolean): Rule {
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

function linkRule(name: string, senders: (context: InboxContext) => readonly string[]): Rule {
  return {
    name,
    role: 'progress',
    possible: ({ control }) => covers(control.descriptors, name),
    options: ({ context }) => senders(context as InboxContext).map((from) => ({ from })),
    eventOf: ({ from }) => ({ type: name, from }),
    dutyOf: ({ from }) => `${name} ${from}`,
  };
}

function asFault(rule: Rule, allowance: Allowance | undefined): Rule[] {
  if (!allowance) return [];
  return [{ ...rule, role: 'fault', declared: true, budget: allowance === true ? undefined : `network.${rule.name}` }];
}

export function inboxRules(network: Network): Rule[] {
  // A link is only cut with a message on it: cutting it earlier shows no difference.
  const busy = ({ queue, down }: InboxContext): string[] =>
    [...new Set(queue.map(({ envelope }) => envelope.from))].filter((from) => !down.includes(from));
  return [
    messageRule(network, 'deliver', false),
    ...(network.resend ? [messageRule(network, 'resend', true)] : []),
    ...(network.partition ? [linkRule('heal', ({ down }) => down)] : []),
    ...asFault(messageRule(network, 'duplicate', false), !isLasting(network) && network.duplicate),
    ...asFault(messageRule(network, 'drop', false), network.drop),
    ...asFault(linkRule('partition', busy), network.partition),
  ];
}
