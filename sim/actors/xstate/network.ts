// The inbox machine as an actor of the kernel, with the steps that the network may take.
import type { Rule as AnyRule, Behaviour } from '../../kernel/behaviour.ts';
import { sameJson } from '../../kernel/json.ts';
import type { Envelope } from '../../kernel/outputs.ts';
import { type Activity, UNDER_WAY } from '../../kernel/survey.ts';
import type { ChoiceData } from '../../model/actor.ts';
import { type Allowance, isLasting, type Network } from '../../model/network.ts';
import { machineBehaviour } from './behaviour.ts';
import { covers } from './chart.ts';
import type { ChartControl } from './control.ts';
import { frontOf, type InboxContext, inbox, type Letter, messageDuty, tidy } from './inbox.ts';
import { byPattern } from './inbox-patterns.ts';

type Rule = AnyRule<ChartControl>;

/** The budgets of the network's faults, named after their steps. */
export function faultBudgets({ drop, duplicate, partition }: Network): [string, number][] {
  return Object.entries({ drop, duplicate, partition }).flatMap(([name, allowance]): [string, number][] =>
    typeof allowance === 'number' ? [[`network.${name}`, allowance]] : [],
  );
}

function messageRule(network: Network, name: string, wanted: (letter: Letter) => boolean): Rule {
  const shown = (data: ChoiceData): ChoiceData => {
    const { from, message } = data.envelope as Envelope;
    return { from, message: network.label ? network.label(message) : message };
  };
  return {
    name,
    role: 'progress',
    possible: ({ context }) => (context as InboxContext).queue.length > 0,
    options: ({ context }) => {
      const options = frontOf(context as InboxContext, wanted).map((envelope) => ({ envelope }));
      const labels = network.label && options.length > 1 ? options.map(shown) : [];
      const clashes = (label: ChoiceData, at: number): boolean =>
        labels.some(
          (other, index) => sameJson(label, other) && options[index].envelope.message !== options[at].envelope.message,
        );
      const twice = labels.find(clashes);
      if (twice) throw new Error(`two different messages from ${twice.from} have the label "${twice.message}".`);
      return options;
    },
    eventOf: ({ envelope }) => ({ type: name, envelope }),
    shown,
    dutyOf: ({ envelope }) => messageDuty(name, envelope as Envelope),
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
  const present = ({ lost }: Letter): boolean => !lost;
  // A network that may deliver a message again is not bound to.
  const again: Rule = { ...messageRule(network, 'deliver', ({ arrived }) => arrived === true), role: 'fault' };
  return [
    messageRule(network, 'deliver', ({ lost, arrived }) => !lost && !arrived),
    ...(network.resend ? [messageRule(network, 'resend', ({ lost }) => lost)] : []),
    ...(network.partition ? [linkRule('heal', ({ down }) => down)] : []),
    ...(isLasting(network) ? [again] : asFault(messageRule(network, 'duplicate', present), network.duplicate)),
    ...asFault(messageRule(network, 'drop', present), network.drop),
    ...asFault(linkRule('partition', busy), network.partition),
  ];
}

/** `marksArrivals` tells a first delivery from a later one. Only deadlock and liveness depend on that. */
export function inboxBehaviour(self: string, network: Network, marksArrivals: boolean): Behaviour<ChartControl> {
  const lasting = isLasting(network);
  const input = {
    self,
    order: network.order,
    lasting,
    marksArrivals: lasting && marksArrivals,
    resend: !!network.resend,
  };
  const canonical = (context: InboxContext): InboxContext => ({
    ...context,
    queue: tidy(context, context.queue),
    down: context.down.toSorted(),
  });
  const gist = (context: object): object => {
    const { queue } = context as InboxContext;
    return { ...context, queue: queue.map(({ envelope, lost }) => ({ envelope, lost })) };
  };
  const behaviour = machineBehaviour(
    self,
    { machine: inbox, input, canonical, byValue: true },
    inboxRules(network),
    [],
  );
  const react = network.order === 'causal' ? behaviour.react : byPattern(behaviour.react);
  const activity = ({ context }: { context: object }): Activity => ({
    flags: (context as InboxContext).queue.some(({ arrived }) => !arrived) ? UNDER_WAY : 0,
  });
  return { ...behaviour, react, activity, gist: input.marksArrivals ? gist : undefined };
}
