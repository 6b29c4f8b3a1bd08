// The inbox machine never opens an envelope: it only asks which are the same, how they sort, and whose link is down.
// So it is run once for each such pattern, on stand-ins, and not once for each queue of real messages.
import type { Behaviour, Local, Reaction } from '../../kernel/behaviour.ts';
import { textOf } from '../../kernel/json.ts';
import type { Envelope } from '../../kernel/outputs.ts';
import { ABSENT, PairTable } from '../../kernel/tables.ts';
import type { AnyEvent } from '../../model/state.ts';
import type { ChartControl } from './control.ts';
import type { InboxContext, Letter } from './inbox.ts';

type React = Behaviour<ChartControl>['react'];

/** Patterns of long queues hardly repeat. */
const MAX_LETTERS = 32;
const MAX_NODES = 1 << 16;
const RANKS = 2 * MAX_LETTERS + 2;

/** What the machine did with stand-ins. A number is the place of a letter that it kept; a letter has the event's envelope. */
interface Lesson {
  readonly control: ChartControl;
  readonly queue: readonly (number | Letter)[];
  readonly effects: readonly AnyEvent[];
}

/**
 * A number for each letter, and last for `envelope`: the same for the same envelope and, if `sorts`, in the order of
 * their texts. Undefined where two different envelopes have no order.
 */
function ranksOf(queue: readonly Letter[], envelope: Envelope, sorts: boolean): number[] | undefined {
  const ranks: number[] = [];
  let own = 0;
  let isKnown = false;
  let before = '';
  const ownText = sorts ? textOf(envelope) : '';
  for (let at = 0; at < queue.length; at++) {
    const other = queue[at].envelope;
    let first = 0;
    while (queue[first].envelope !== other) first++;
    ranks.push(2 * first + 1);
    if (other === envelope) [own, isKnown] = [ranks[at], true];
    if (!sorts || (at > 0 && other === queue[at - 1].envelope)) continue;
    const text = textOf(other);
    if (text <= before || (other !== envelope && text === ownText)) return undefined;
    if (!isKnown && text < ownText) own = ranks[at] + 1;
    before = text;
  }
  ranks.push(own);
  return ranks;
}

/** Where order is not kept, a link only counts by whether it is down. */
const linkOf = ({ order, down }: InboxContext, { from }: Envelope): string =>
  order === 'unordered' ? (down.includes(from) ? 'down' : 'up') : from;

function learn(
  react: React,
  local: Local<ChartControl>,
  event: AnyEvent,
  ranks: readonly number[],
): Lesson | undefined {
  const context = local.context as InboxContext;
  const standIns = new Map<number, Envelope>();
  const standIn = (real: Envelope, rank: number): Envelope => {
    // The rank comes first in its text.
    const made = { at: 1000 + rank, from: linkOf(context, real), message: { type: '' } };
    return standIns.get(rank) ?? (standIns.set(rank, made) && made);
  };
  const queue = context.queue.map((letter, at) => ({ ...letter, envelope: standIn(letter.envelope, ranks[at]) }));
  const down = context.order === 'unordered' && context.down.length > 0 ? ['down'] : context.down;
  const envelope = standIn(event.envelope, ranks[queue.length]);
  const given = { ...local, context: { ...context, queue, down } };
  const reaction = react(given, { type: event.type, envelope }) as Reaction<ChartControl> | undefined;
  if (!reaction) return undefined;
  const after = (reaction.context as InboxContext).queue;
  const { control, effects } = reaction;
  return { control, effects, queue: after.map((letter) => (queue.includes(letter) ? queue.indexOf(letter) : letter)) };
}

// Shared by all inboxes and all systems, as a long simulation makes its system anew every few runs.
const trie = new PairTable();
const lessons = new Map<number, Lesson | undefined>();
const links = new Map<string, number>();

function descend(node: number, code: number): number {
  const known = trie.get(node, code);
  if (known !== ABSENT) return known;
  trie.add(node, code, trie.size + 1);
  return trie.size;
}

function codeOf(context: InboxContext, envelope: Envelope, rank: number): number {
  const link = linkOf(context, envelope);
  if (!links.has(link)) links.set(link, links.size);
  return ((links.get(link) as number) * RANKS + rank) * 4;
}

const bitsOf = (...flags: boolean[]): number => flags.reduce((bits, flag) => bits * 2 + Number(flag), 0);

/** `react` of an inbox without causal order, which is spared most of its sendings and deliveries. */
export function byPattern(react: React): React {
  return (local, event) => {
    const context = local.context as InboxContext;
    const { queue, order, down } = context;
    const { type, envelope } = event;
    const accepts = type === 'accept';
    const applies = (accepts || type === 'deliver') && queue.length <= MAX_LETTERS;
    const ranks = applies ? ranksOf(queue, envelope, accepts && order === 'unordered') : undefined;
    if (!ranks) return react(local, event);
    if (trie.size > MAX_NODES) for (const table of [trie, lessons, links]) table.clear();

    const settings = bitsOf(order === 'unordered', context.lasting, context.marksArrivals, context.resend);
    const situation = bitsOf(accepts, down.includes(envelope.from), down.length > 0);
    const root = descend(0, (local.control.id * 16 + settings) * 8 + situation);
    let node = descend(root, codeOf(context, envelope, ranks[queue.length]));
    for (let at = 0; at < queue.length; at++) {
      const { envelope: other, lost, arrived } = queue[at];
      node = descend(node, codeOf(context, other, ranks[at]) + (lost ? 1 : 0) + (arrived ? 2 : 0));
    }
    if (!lessons.has(node)) lessons.set(node, learn(react, local, event, ranks));
    const lesson = lessons.get(node);
    if (!lesson) return undefined;
    const after = lesson.queue.map((letter) => (typeof letter === 'number' ? queue[letter] : { ...letter, envelope }));
    const effects = lesson.effects.map((effect) => ({
      type: effect.type,
      message: envelope.message,
      representation: envelope.representation,
    }));
    return { control: lesson.control, context: { ...context, queue: after }, effects };
  };
}
