// The events that devices have posted to a process, and that it has yet to hear. Each is on a channel, which the process
// listens to with `port.listen`. A channel's events come in order, each in a step of its own, and channels race.
import type { Posted } from '../../devices/device.ts';
import type { PendingCall, PendingOperations } from './pending.ts';

export interface Mail extends Omit<Posted, 'owner'> {
  /** The loop comes to its check phase before it can come to this event. */
  readonly afterImmediates?: true;
}

/** An event that a process may hear next, and the `listen` that would get it. */
export interface Arrival {
  readonly mail: Mail;
  /** Its place in the mailbox. */
  readonly index: number;
  readonly listener: PendingCall;
}

type Box = Pick<PendingOperations, 'calls' | 'mailbox'>;

/** The first event of a channel decides who listens to all of them. */
function listenerOf({ calls, mailbox }: Box, channel: string): PendingCall | undefined {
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

/** The first event of each channel, and before it any that may overtake it. */
export function arrivalsIn(box: Box): Arrival[] {
  const arrivals = box.mailbox.flatMap((mail, index) => {
    const isNext = mail.overtakes || box.mailbox[index - 1]?.channel !== mail.channel;
    return isNext && !mail.afterImmediates
      ? { mail, index, listener: listenerOf(box, mail.channel) as PendingCall }
      : [];
  });
  return arrivals.sort((first, second) => Number(!first.mail.overtakes) - Number(!second.mail.overtakes));
}

/** The mailbox once an event has been heard. Those that it has overtaken are lost. */
export const afterHearing = ({ mailbox }: Box, index: number): Mail[] =>
  mailbox.filter(({ channel }, at) => channel !== mailbox[index].channel || at > index);
