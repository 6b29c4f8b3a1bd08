// BroadcastChannel, and the tasks that a process queues for itself, as a MessageChannel does for each message.
import type { Footprint } from '../../kernel/footprint.ts';
import type { Answer, Device, Posted, Update } from '../device.ts';
import { type Clone, wordClone, wordName } from './clones.ts';

/** One BroadcastChannel object, which hears on `channel` of its process's mailbox. */
export interface Member {
  readonly owner: string;
  readonly id: number;
  readonly name: string;
  readonly channel: string;
}

export type ChannelCall =
  | ({ readonly call: 'joinChannel' | 'leaveChannel' } & Omit<Member, 'owner'>)
  | { readonly call: 'broadcast'; readonly id: number; readonly name: string; readonly clone: Clone }
  | ({ readonly call: 'queueTask' } & Pick<Posted, 'channel' | 'value' | 'says'>);

export interface ChannelsContext {
  /** By owner, and then by age. */
  readonly members: readonly Member[];
}

function perform({ members }: ChannelsContext, made: ChannelCall, owner: string): Update<ChannelsContext> {
  if (made.call === 'queueTask')
    return { posts: [{ owner, channel: made.channel, value: made.value, says: made.says }] };
  const { id, name } = made;
  const others = members.filter((member) => member.owner !== owner || member.id !== id);
  if (made.call === 'broadcast') {
    const label = wordClone(made.clone);
    const posts = others
      .filter((member) => member.name === name)
      .map((member) => ({
        owner: member.owner,
        channel: member.channel,
        value: { id: member.id, clone: made.clone },
        says: `hears ${label} on the channel ${wordName(name)}`,
        ...(member.owner !== owner && { message: { from: owner, label } }),
      }));
    return { posts };
  }
  if (made.call === 'leaveChannel') return { set: { members: others } };
  const place = others.findLastIndex((member) => member.owner <= owner) + 1;
  return { set: { members: others.toSpliced(place, 0, { owner, id, name, channel: made.channel }) } };
}

const membersOf = ({ name }: { name: string }): string => `members of ${name}`;

function footprint(_: ChannelsContext, call: ChannelCall): Footprint {
  if (call.call === 'queueTask') return {};
  return call.call === 'broadcast' ? { reads: [membersOf(call)] } : { updates: [membersOf(call)] };
}

export const channels = {
  actor: 'disk',
  event: 'syscall',
  calls: ['joinChannel', 'leaveChannel', 'broadcast', 'queueTask'],
  start: () => ({ members: [] }),
  perform: (context, call, owner) => ({ ...perform(context, call, owner), answer: {} as Answer }),
  footprint,
  noticeFootprint: ({ members }, { type, owner }) =>
    type === 'weft.ended' ? { updates: members.filter((member) => member.owner === owner).map(membersOf) } : {},
  hear: ({ members }, { type, owner }) =>
    type === 'weft.ended' ? { set: { members: members.filter((member) => member.owner !== owner) } } : undefined,
  subject: (call: ChannelCall) => ('name' in call ? { name: call.name } : {}),
  describe(call) {
    if (call.call === 'queueTask') return '';
    const doing =
      call.call === 'broadcast'
        ? `posts ${wordClone(call.clone)} on`
        : call.call === 'joinChannel'
          ? 'opens'
          : 'closes';
    return `${doing} the channel ${wordName(call.name)}`;
  },
} satisfies Device<ChannelsContext, ChannelCall>;
