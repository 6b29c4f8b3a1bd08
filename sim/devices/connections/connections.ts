// The network between programs: who listens on which port, and the connections that are open. A packet is posted to the
// other end at once, so what is in flight is what waits in that process's mailbox. A break is posted too, as an event
// that may overtake the others: each end thus loses any tail of what was on its way, and hears in a step of its own.
import { EVERYTHING, type Footprint } from '../../kernel/footprint.ts';
import { budget } from '../budget.ts';
import type { Answer, Device, Notice, Posted, Update } from '../device.ts';
import { type Heard, labelOf, type Packet, wordPacket } from './packets.ts';

export type Side = 'client' | 'server';

/** One end of a connection. Its client gives the connection a name that no other has had, such as `phone#1`. */
export interface End {
  readonly connection: string;
  readonly side: Side;
}

export type ConnectionCall =
  /** It is answered with `'elsewhere'` if another host has the port, which real hosts would not mind. */
  | { readonly call: 'listen'; readonly port: number; readonly host?: string }
  | { readonly call: 'unlisten'; readonly port: number }
  | { readonly call: 'connect'; readonly port: number; readonly connection: string }
  | { readonly call: 'accept'; readonly connection: string }
  | ({ readonly call: 'transmit'; readonly packet: Packet } & End)
  /** If it `isDone`, an exchange of HTTP is complete, and the other end has no need to hear. */
  | ({ readonly call: 'hangUp'; readonly isDone?: boolean } & End);

export interface Connection extends Readonly<Record<Side, string>> {
  readonly port: number;
  /** `opening` once its first packet is on the way to the server. */
  readonly stage: 'new' | 'opening' | 'accepted';
  /** The end that has hung up. Once both have, the connection is forgotten. */
  readonly closed?: Side;
}

export interface ConnectionsContext {
  /** The process on each port. */
  readonly listeners: Readonly<Record<number, { readonly owner: string; readonly host?: string }>>;
  readonly connections: Readonly<Record<string, Connection>>;
  readonly breaksLeft: number;
}

export interface ConnectionsOptions {
  /** How many times a connection may break. */
  disconnects?: number;
}

type Change = Update<ConnectionsContext>;

const SIDES: readonly Side[] = ['client', 'server'];
const opposite = (side: Side): Side => (side === 'client' ? 'server' : 'client');

export const channelOf = ({ connection, side }: End): string => (side === 'client' ? connection : `from ${connection}`);
export const channelOfPort = (port: number): string => `port ${port}`;

function withConnection({ connections }: ConnectionsContext, name: string, changed?: Connection): Change['set'] {
  const { [name]: _, ...others } = connections;
  return { connections: changed ? { ...others, [name]: changed } : others };
}

/** What tells one end of something, unless that end has hung up. */
function postTo(end: End, open: Connection, value: Heard): Posted[] {
  const { side, connection } = end;
  if (open.closed === side) return [];
  const from = open[opposite(side)];
  const to = { owner: open[side], channel: channelOf(end), value };
  if (value.kind === 'break') return [{ ...to, says: `hears that its connection with ${from} broke`, overtakes: true }];
  if (value.kind === 'end') return [{ ...to, says: `hears ${from} hang up`, message: { from, label: 'hang up' } }];
  const posted = {
    ...to,
    says: `receives ${wordPacket(value)} from ${from}`,
    message: { from, label: labelOf(value) },
  };
  if (value.kind !== 'http') return [{ ...posted, joins: true }];
  const opens = side === 'server' && open.stage === 'new';
  return [opens ? { ...posted, via: channelOfPort(open.port), value: { ...value, opens: connection } } : posted];
}

function transmit(context: ConnectionsContext, { connection, side }: End, packet: Packet): Change {
  const open = context.connections[connection];
  if (!open) return {};
  const set = open.stage === 'new' ? withConnection(context, connection, { ...open, stage: 'opening' }) : {};
  return { set, posts: postTo({ connection, side: opposite(side) }, open, packet) };
}

function hangUp(context: ConnectionsContext, { connection, side }: End, isDone = false): Change {
  const open = context.connections[connection];
  if (!open || open.closed === side) return {};
  const isOver = open.closed !== undefined || (open.stage === 'new' && side === 'client');
  return {
    set: withConnection(context, connection, isOver ? undefined : { ...open, closed: side }),
    posts: isDone ? [] : postTo({ connection, side: opposite(side) }, open, { kind: 'end' }),
  };
}

function sever(context: ConnectionsContext, connection: string): Change {
  const open = context.connections[connection];
  const posts = SIDES.flatMap((side) => postTo({ connection, side }, open, { kind: 'break' }));
  return { set: withConnection(context, connection), posts };
}

/** Makes a change to each end for which `change` gives one. */
function atEachEnd(
  first: ConnectionsContext,
  change: (context: ConnectionsContext, end: End, open: Connection) => Change | false,
): Change {
  let set = first;
  const posts: Posted[] = [];
  for (const connection of Object.keys(first.connections)) {
    for (const side of SIDES) {
      const open = set.connections[connection];
      const made = (open && open.closed !== side && change(set, { connection, side }, open)) || {};
      set = { ...set, ...made.set };
      posts.push(...(made.posts ?? []));
    }
  }
  return { set, posts };
}

function withoutListeners(context: ConnectionsContext, goes: (port: number, owner: string) => boolean) {
  const staying = Object.entries(context.listeners).filter(([port, { owner }]) => !goes(Number(port), owner));
  return { ...context, listeners: Object.fromEntries(staying) };
}

function perform(context: ConnectionsContext, call: ConnectionCall, owner: string): Change & { answer?: Answer } {
  const { listeners, connections } = context;
  switch (call.call) {
    case 'listen':
      if (!(call.port in listeners))
        return { set: { listeners: { ...listeners, [call.port]: { owner, host: call.host } } } };
      if (listeners[call.port].host !== call.host) return { answer: { value: 'elsewhere' } };
      return { answer: { error: { code: 'EADDRINUSE', syscall: 'listen' } } };
    case 'unlisten':
      // The connections that still wait to be accepted are reset.
      return atEachEnd(
        withoutListeners(context, (port) => port === call.port),
        (now, { connection }, { port, stage }) => port === call.port && stage !== 'accepted' && sever(now, connection),
      );
    case 'connect': {
      const { port, connection } = call;
      if (!(port in listeners)) return { answer: { error: { code: 'ECONNREFUSED', syscall: 'connect' } } };
      return {
        set: withConnection(context, connection, { client: owner, server: listeners[port].owner, port, stage: 'new' }),
      };
    }
    case 'accept': {
      const open = connections[call.connection];
      return { set: withConnection(context, call.connection, open && { ...open, stage: 'accepted' }) };
    }
    case 'transmit':
      return transmit(context, call, call.packet);
    case 'hangUp':
      return hangUp(context, call, call.isDone);
  }
}

/** A process that exits hangs up, and what it has sent still arrives. A kill breaks its connections. */
function hear(context: ConnectionsContext, notice: Notice): Change | undefined {
  if (notice.type === 'weft.endFaults') return { set: { breaksLeft: 0 } };
  if (notice.type !== 'weft.ended') return undefined;
  return atEachEnd(
    withoutListeners(context, (_, owner) => owner === notice.owner),
    (now, end, open) =>
      open[end.side] === notice.owner && (notice.isKilled ? sever(now, end.connection) : hangUp(now, end)),
  );
}

/** In a footprint, which connections there are. Every call reads it, and what may end any number of them writes it. */
const NETWORK = 'network';

/** The order of one end's packets is kept by the mailbox that they go to, which has a footprint of its own. */
function footprint({ connections }: ConnectionsContext, call: ConnectionCall): Footprint {
  if (call.call === 'unlisten') return { writes: [NETWORK] };
  if (call.call === 'listen') return { reads: [NETWORK], writes: [`port ${call.port}`] };
  const name = `connection ${call.connection}`;
  if (call.call === 'connect') return { reads: [NETWORK, `port ${call.port}`], writes: [name] };
  const onlyPosts = call.call === 'transmit' && connections[call.connection]?.stage !== 'new';
  return onlyPosts ? { reads: [NETWORK, name] } : { reads: [NETWORK], writes: [name] };
}

function noticeFootprint({ listeners, connections }: ConnectionsContext, { type, owner }: Notice): Footprint {
  if (type !== 'weft.ended') return type === 'weft.endFaults' ? EVERYTHING : {};
  const hasSockets =
    Object.values(listeners).some((listener) => listener.owner === owner) ||
    Object.values(connections).some((open) => SIDES.some((side) => open[side] === owner && open.closed !== side));
  return hasSockets ? { writes: [NETWORK] } : { reads: [NETWORK] };
}

function describe(call: ConnectionCall): string {
  if (call.call === 'transmit') return `sends ${wordPacket(call.packet)}`;
  if (call.call === 'hangUp') return call.isDone ? '' : 'hangs up';
  if (call.call === 'accept') return '';
  return `${{ listen: 'listens on', unlisten: 'stops listening on', connect: 'connects to' }[call.call]} port ${call.port}`;
}

export const connections = {
  actor: 'connections',
  spansHosts: true,
  event: 'socket',
  calls: ['listen', 'unlisten', 'connect', 'accept', 'transmit', 'hangUp'],
  params: { disconnects: budget('How many times a connection may break, and lose any tail of what is in flight') },
  start: ({ disconnects = 0 }: ConnectionsOptions) => ({ listeners: {}, connections: {}, breaksLeft: disconnects }),
  perform: (context, call, owner) => ({ answer: {}, ...perform(context, call, owner) }),
  footprint,
  noticeFootprint,
  hear,
  faults: {
    disconnect: {
      possible: ({ breaksLeft }) => breaksLeft > 0,
      options: (context) => Object.keys(context.connections).map((connection) => ({ connection })),
      strike(context, { connection }) {
        const { set, posts } = sever(context, connection as string);
        return { set: { ...set, breaksLeft: context.breaksLeft - 1 }, posts };
      },
      footprint: { writes: [NETWORK] },
      describe(before, after) {
        const [[, { client, server }]] = Object.entries(before.connections).filter(
          ([name]) => !after.connections[name],
        );
        return `The connection from ${client} to ${server} breaks`;
      },
    },
  },
  // Nothing comes of a new connection until both of its ends have heard of it, and either can be as late as it likes.
  isUnobservable: () => true,
  subject: (call) => ('port' in call ? { port: call.port } : { connection: call.connection }),
  describe,
} satisfies Device<ConnectionsContext, ConnectionCall>;
