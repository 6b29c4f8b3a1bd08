// What travels on a connection: whole messages of HTTP and of WebSocket, and never the bytes that would frame them.
import type { Bytes } from '../device.ts';
import { isQuoted, shortPath, wordBytes } from '../wording.ts';

/** Names and values in turn, as Node's `rawHeaders` has them. */
export type RawHeaders = readonly string[];

export interface RequestHead {
  readonly method: string;
  readonly url: string;
  readonly headers: RawHeaders;
}

export interface ResponseHead {
  readonly status: number;
  readonly reason: string;
  readonly headers: RawHeaders;
}

/** One write of a request or a response. The first has the head. */
export interface HttpPacket<THead = RequestHead | ResponseHead> {
  readonly kind: 'http';
  readonly head?: THead;
  readonly data: Bytes;
  readonly isLast: boolean;
}

export interface Frame {
  readonly kind: 'text' | 'binary' | 'ping' | 'pong' | 'close';
  readonly data: Bytes;
  /** Of a `close`, whose data is its reason. */
  readonly code?: number;
}

export type Packet = HttpPacket | Frame;

/** What one end of a connection hears. `end` is the other's hanging up, after all that it has sent. */
export type Heard = (Packet | { readonly kind: 'end' } | { readonly kind: 'break' }) & {
  /** With the first packet that a server gets: the name of the new connection. */
  readonly opens?: string;
};

const MAX_START = 40;

/** A long text is known by its start, as a JSON message is by its type. */
function wordData(data: Bytes): string {
  const start = data.slice(0, MAX_START);
  return isQuoted(data) || !isQuoted(start) ? wordBytes(data) : wordBytes(start).replace(/.$/, '…$&');
}

/** In a word or two, for a diagram. */
export function labelOf(packet: Packet): string {
  if (packet.kind !== 'http') return packet.kind === 'text' || packet.kind === 'binary' ? 'message' : packet.kind;
  const { head } = packet;
  if (!head) return 'body';
  return 'method' in head ? `${head.method} ${shortPath(head.url)}` : `${head.status} ${head.reason}`.trim();
}

export function wordPacket(packet: Packet): string {
  const { kind, data } = packet;
  if (kind === 'text' || kind === 'binary') return wordData(data);
  if (kind !== 'http') return `a ${kind}${packet.code === undefined ? '' : ` with code ${packet.code}`}`;
  if (packet.head) return `${labelOf(packet)}${data ? ` with ${wordData(data)}` : ''}`;
  return data ? `${wordData(data)} of a body` : 'the end of a body';
}
