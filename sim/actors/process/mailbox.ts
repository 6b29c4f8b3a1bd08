// The events that devices have posted to a process, and that it has yet to hear. Each is on a channel, which the process
// listens to with `port.listen`. A channel's events come in order, each in a step of its own, and channels race.
import type { Answer, Posted } from '../../devices/device.ts';
import type { Asked } from './runtime/turn.ts';

export interface Mail extends Omit<Posted, 'owner'> {
  /** The loop comes to its check phase before it can come to this event. */
  readonly afterImmediates?: true;
}

/** An event that a process may hear next, and the `listen` that would get it. */
export interface Arrival {
  readonly mail: Mail;
  /** Its place in the mailbox. */
  readonly index: number;
  /** How many events are heard together, from that one on. */
  readonly count: number;
  readonly listener: Asked;
}

interface Box {
  readonly calls: readonly Asked[];
  readonly mailbox: readonly Mail[];
}

/** The first event of a channel decides who listens to all of them. */
export function listenerOf({ calls, mailbox }: Box, channel: string): Asked | undefined {
  const name = mailbox.find((mail) => mail.channel === channel)?.via ?? channel;
  return calls.find(({ ask }) => ask.call === 'events' && ask.channel === name);
}

/** What nobody listens to is dropped. */
export const listenedTo = (box: Box): Mail[] => box.mailbox.filter(({ channel }) => listenerOf(box, channel));

/** The mailbox is sorted by channel, so that posts to different channels commute. */
export function withMail({ calls, mailbox }: Box, mail: Mail): Mail[] {
  const place = mailbox.findLastIndex(({ channel }) => channel <= mail.channel) + 1;
  return listenedTo({ calls, mailbox: mailbox.toSpliced(place, 0, mail) });
}

/** Of each channel: any event that may overtake the first, the first, and the first with all that may join it. */
export function arrivalsIn(box: Box): Arrival[] {
  const { mailbox } = box;
  const arrivals = mailbox.flatMap((mail, index) => {
    const { channel, overtakes, afterImmediates } = mail;
    if (afterImmediates || (!overtakes && mailbox[index - 1]?.channel === channel)) return [];
    const joins = (next?: Mail): boolean => next?.channel === channel && next.joins === true && !next.afterImmediates;
    let count = 1;
    while (!overtakes && joins(mailbox[index + count])) count++;
    const listener = listenerOf(box, channel) as Asked;
    return [...new Set([1, count])].map((one) => ({ mail, index, count: one, listener }));
  });
  return arrivals.sort((first, second) => Number(!first.mail.overtakes) - Number(!second.mail.overtakes));
}

/** What the listener is given, and the mailbox afterwards. The events that have been overtaken are lost. */
export function hearing(
  { mailbox }: Box,
  { index, count }: Pick<Arrival, 'index' | 'count'>,
): { answer: Answer; mailbox: Mail[] } {
  return {
    answer: { value: mailbox.slice(index, index + count).map(({ value }) => value) },
    mailbox: mailbox.filter(({ channel }, at) => channel !== mailbox[index].channel || at >= index + count),
  };
}
