// The inbox machine as an actor of the kernel, with the steps that the network may take.
import type { Rule as AnyRule, Behaviour, Reaction } from '../../kernel/behaviour.ts';
import { canonicalJson, sameJson } from '../../kernel/json.ts';
import type { Envelope } from '../../kernel/outputs.ts';
import { UNDER_WAY } from '../../kernel/survey.ts';
import type { ChoiceData } from '../../model/actor.ts';
import { type Allowance, isDuplicating, type Network } from '../../model/network.ts';
import { machineBehaviour } from './behaviour.ts';
import { covers } from './chart.ts';
import type { ChartControl } from './control.ts';
import { type InboxContext, inbox, indexOf, type Letter, messageFairness } from './inbox.ts';
import { byPattern } from './inbox-patterns.ts';

type Rule = AnyRule<ChartControl>;

/** The budgets of the network's faults, named after their steps. */
export function faultBudgets({ drop, duplicate, partition }: Network): [string, number][] {
  return Object.entries({ drop, duplicate, partition }).flatMap(([name, allowance]): [string, number][] =>
    typeof allowance === 'number' ? [[`network.${name}`, allowance]] : [],
  );
}

/** The messages that are next on their link. Loss is only modelled there: losing one earlier shows no difference. */
function frontOf({ order, queue }: InboxContext, wanted: (letter: Letter) => boolean): Envelope[] {
  const front = new Set<Envelope>();
  for (let at = 0; at < queue.length; at++) {
    const { envelope } = queue[at];
    const isNext = order === 'unordered' || at === 0 || queue[at - 1].envelope.from !== envelope.from;
    if (isNext && wanted(queue[at])) front.add(envelope);
  }
  return [...front];
}

function messageRule(network: Network, name: string, wanted: (letter: Letter) => boolean): Rule {
  const shown = (data: ChoiceData): ChoiceData => {
    const { from, message } = data.envelope as Envelope;
    return { from, message: network.label ? network.label(message) : message };
  };
  // A duplicate is a copy of the next message or, as when a sender sends again, of any that came before it.
  const earlier = (context: InboxContext): readonly Envelope[] => (name === 'duplicate' && context.delivered) || [];
  return {
    name,
    role: 'progress',
    possible: ({ context }) => (context as InboxContext).queue.length + earlier(context as InboxContext).length > 0,
    options: ({ context }) => {
      const front = frontOf(context as InboxContext, wanted);
      const options = front.map((envelope) => ({ envelope }));
      const labels = network.label && options.length > 1 ? options.map(shown) : [];
      const twice = labels.find((label, at) =>
        labels.some((other, index) => sameJson(label, other) && front[index].message !== front[at].message),
      );
      if (twice) throw new Error(`two different messages from ${twice.from} have the label "${twice.message}".`);
      for (const envelope of earlier(context as InboxContext))
        if (!front.includes(envelope)) options.push({ envelope });
      return options;
    },
    eventOf: ({ envelope }) => ({ type: name, envelope }),
    shown,
    fairnessOf: ({ envelope }) => messageFairness(name, envelope as Envelope),
  };
}

function linkRule(name: string, senders: (context: InboxContext) => readonly string[]): Rule {
  return {
    name,
    role: 'progress',
    possible: ({ control }) => covers(control.descriptors, name),
    options: ({ context }) => senders(context as InboxContext).map((from) => ({ from })),
    eventOf: ({ from }) => ({ type: name, from }),
    fairnessOf: ({ from }) => `${name} ${from}`,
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
    ...(isDuplicating(network) ? [again] : asFault(messageRule(network, 'duplicate', present), network.duplicate)),
    ...asFault(messageRule(network, 'drop', present), network.drop),
    ...asFault(linkRule('partition', busy), network.partition),
  ];
}

const compare = (a: string, b: string): number => (a === b ? 0 : a < b ? -1 : 1);

/** Sorts away what the network does not remember: the order between links and, if unordered, within one. */
function canonical(context: InboxContext): InboxContext {
  const { order, duplicating, down, delivered } = context;
  const sorted = context.queue.toSorted((a, b) =>
    order === 'unordered'
      ? compare(canonicalJson(a.envelope), canonicalJson(b.envelope)) ||
        +a.lost - +b.lost ||
        +!!a.arrived - +!!b.arrived
      : compare(a.envelope.from, b.envelope.from),
  );
  return {
    ...context,
    queue: duplicating ? sorted.filter(({ envelope, lost }, at) => indexOf(sorted, envelope, lost) === at) : sorted,
    down: down.length > 1 ? down.toSorted() : down,
    ...(delivered && { delivered: delivered.toSorted((a, b) => compare(canonicalJson(a), canonicalJson(b))) }),
  };
}

/** What has arrived decides only which faults may happen. So a loop closes even if more has arrived by its end. */
function gist(context: object): object {
  const { queue } = context as InboxContext;
  return { ...context, queue: queue.map(({ envelope, lost }) => ({ envelope, lost })), delivered: undefined };
}

export function inboxBehaviour(self: string, network: Network, wantsArrivals: boolean): Behaviour<ChartControl> {
  const { order, resend = false } = network;
  const duplicating = isDuplicating(network);
  const marksArrivals = duplicating && wantsArrivals;
  const remembers = order !== 'unordered' && !!network.duplicate;
  const input = { self, order, duplicating, marksArrivals, resend, ...(remembers && { delivered: [] }) };
  const spec = { machine: inbox, input, canonical, byValue: true };
  const behaviour = machineBehaviour(self, spec, inboxRules(network), []);
  const react = order === 'causal' || remembers ? behaviour.react : byPattern(behaviour.react);
  return {
    ...behaviour,
    react: (local, event) => {
      const reaction = react(local, event) as Reaction<ChartControl> | undefined;
      // A delivery leaves the queue in its order.
      if (!reaction || (event.type === 'deliver' && !remembers)) return reaction;
      return { ...reaction, context: canonical(reaction.context as InboxContext) };
    },
    activity: ({ context }) => ({
      flags: (context as InboxContext).queue.some(({ arrived }) => !arrived) ? UNDER_WAY : 0,
    }),
    gist: marksArrivals || remembers ? gist : undefined,
  };
}
