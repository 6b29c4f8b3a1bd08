// The messages that pass between programs wait in the receiver's mailbox (actors/process/mailbox.ts), and not on one of
// the kernel's links, because each connection has an order and a break of its own. This follows them through a trace.
import type { Journey } from '../kernel/trace.ts';
import type { Call, StepRecord } from '../model/model.ts';
import type { AnyEvent, SystemState } from '../model/state.ts';

interface Mail {
  readonly channel: string;
  readonly message?: { readonly from: string; readonly label: string };
}

/** An event in a mailbox. Only one that is a message has a journey. */
interface Waiting {
  readonly channel: string;
  readonly postedAt: number;
  readonly journey?: Journey;
}

function mailboxOf(state: SystemState, actor: string): readonly Mail[] {
  const { context } = state.actor(actor);
  return 'mailbox' in context && 'restarts' in context ? (context.mailbox as Mail[]) : [];
}

/** The calls of a step that are worth a line: not those that only carry a message, or tell a device of nothing new. */
export function notableCalls({ calls, before, after }: StepRecord): Call[] {
  return calls.filter(({ to, event }) => {
    if (event.type === 'process.post') return !event.mail.message;
    if (event.type.startsWith('weft.')) return before.actor(to).context !== after.actor(to).context;
    return !('owner' in event && event.isTold);
  });
}

export class Mailboxes {
  readonly #journeys: Journey[];
  readonly #waiting: Map<string, Waiting[]> = new Map();

  /** It adds to `journeys`. */
  constructor(journeys: Journey[], initial: SystemState) {
    this.#journeys = journeys;
    for (const actor of initial.ids) this.#settle(actor, mailboxOf(initial, actor), mailboxOf(initial, actor), 0);
  }

  /** Gives the frame that posted the last event which this step hears, or 0. */
  add({ step, event, calls, before, after }: StepRecord, at: number): number {
    const cause =
      event?.type === 'process.event' ? this.#hear(step.actor, mailboxOf(before, step.actor), event, at) : 0;
    for (const actor of after.ids) {
      const posted = calls.flatMap(({ to, event: call }) =>
        to === actor && call.type === 'process.post' ? call.mail : [],
      );
      this.#settle(actor, posted, mailboxOf(after, actor), at);
    }
    return cause;
  }

  #hear(actor: string, mailbox: readonly Mail[], { index, count }: AnyEvent, at: number): number {
    const waiting = this.#waiting.get(actor) as Waiting[];
    const isOfChannel = ({ channel }: Mail): boolean => channel === mailbox[index].channel;
    const heard = waiting.filter(isOfChannel).splice(index - mailbox.findIndex(isOfChannel), count);
    for (const one of heard) {
      waiting.splice(waiting.indexOf(one), 1);
      one.journey?.fates.push({ at, fate: 'delivered' });
    }
    return Math.max(...heard.map(({ postedAt }) => postedAt));
  }

  /** Of each channel, the latest events are those that the mailbox still has. The others are lost. */
  #settle(to: string, posted: readonly Mail[], mailbox: readonly Mail[], at: number): void {
    const added = posted.map(({ channel, message }): Waiting => {
      const journey = message && { ...message, to, message: { type: message.label }, sentAt: at, fates: [] };
      return { channel, postedAt: at, journey };
    });
    const all = [...(this.#waiting.get(to) ?? []), ...added];
    const room = mailbox.map(({ channel }) => channel);
    const kept = all
      .toReversed()
      .filter(({ channel }) => room.includes(channel) && room.splice(room.indexOf(channel), 1));
    for (const one of all) {
      if (!kept.includes(one)) one.journey?.fates.push({ at, fate: 'dropped' });
      else if (one.journey && one.postedAt === at) this.#journeys.push(one.journey);
    }
    this.#waiting.set(to, kept.reverse());
  }
}
