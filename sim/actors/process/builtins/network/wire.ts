// Between what a program gives or gets and what packets hold.
import type { HttpPacket, RawHeaders, RequestHead, ResponseHead } from '../../../../devices/connections/packets.ts';
import type { Bytes } from '../../../../devices/device.ts';
import { running } from '../../runtime/running.ts';

/** What one TCP segment holds on Ethernet. A longer body arrives in two parts, so that code must gather them. */
const SEGMENT = 1460;
/** Stands for the time in a `Date` header. To read the clock adds to a search, so that waits until the header is read. */
export const NOW = '\0now';
export const TOKEN = /^[\^_`a-zA-Z\-0-9!#$%&'*+.|~]+$/;

export function bytesOf(data: unknown, encoding?: BufferEncoding): Bytes {
  const { Buffer } = running();
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString('latin1');
  return (typeof data === 'string' ? Buffer.from(data, encoding) : Buffer.from(data as number[])).toString('latin1');
}

/** As in Node, it is a view into something larger, here with a byte on either side. */
export function bufferOf(data: Bytes): Buffer {
  const buffer = running()
    .Buffer.alloc(data.length + 2)
    .subarray(1, -1);
  buffer.write(data, 'latin1');
  return buffer;
}

export const arrayOf = (data: Bytes): Uint8Array<ArrayBuffer> => new Uint8Array(bufferOf(data));

export function packetsOf(head: RequestHead | ResponseHead | undefined, data: Bytes, isLast: boolean): HttpPacket[] {
  const first = { kind: 'http' as const, ...(head && { head }) };
  if (data.length <= SEGMENT) return [{ ...first, data, isLast }];
  return [
    { ...first, data: data.slice(0, SEGMENT), isLast: false },
    { kind: 'http', data: data.slice(SEGMENT), isLast },
  ];
}

export const pairsOf = <TPart>(raw: readonly TPart[]): [name: TPart, value: TPart][] =>
  raw.flatMap((name, at): [TPart, TPart][] => (at % 2 === 0 ? [[name, raw[at + 1]]] : []));

export const headerOf = (raw: RawHeaders, name: string): string | undefined =>
  pairsOf(raw).find(([other]) => other.toLowerCase() === name)?.[1];

export const dated = (value: string): string => (value === NOW ? new Date(running().port.now()).toUTCString() : value);

/** From the text of a response. Undefined if it is none. */
export function writtenResponse(text: Bytes): HttpPacket<ResponseHead> | undefined {
  const [, status, reason, lines, data] =
    /^HTTP\/1\.[01] (\d{3}) ?(.*)\r\n((?:.+\r\n)*)\r\n([\s\S]*)$/.exec(text) ?? [];
  if (!status) return undefined;
  const headers = [...lines.matchAll(/(.+?): *(.*)/g)].flatMap(([, name, value]) => [name, value]);
  return { kind: 'http', head: { status: Number(status), reason, headers }, data, isLast: true };
}

export const credentialsOf = ({ username, password }: URL): string | undefined =>
  username || password ? decodeURIComponent(`${username}:${password}`) : undefined;

export const basicAuthorization = (credentials: string): string => `Basic ${btoa(bytesOf(credentials))}`;

/** Any host name reaches whoever listens on the port, and TLS is left out. */
export const portOf = ({ port, protocol }: URL): number => Number(port || (/^(https|wss):$/.test(protocol) ? 443 : 80));
