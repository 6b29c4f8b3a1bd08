// The request with which a WebSocket opens, and what its client makes of the response.
import type { ResponseHead } from '../../../../devices/connections/packets.ts';
import { running } from '../../runtime/running.ts';
import { checkOptions, unsupported } from '../../runtime/support.ts';
import { type Field, rawOf } from './outgoing.ts';
import { Socket } from './socket.ts';
import { basicAuthorization, credentialsOf, headerOf, portOf, TOKEN } from './wire.ts';

export interface ClientOptions {
  readonly protocols?: unknown;
  readonly headers?: object;
  readonly origin?: string;
  readonly auth?: string;
  readonly handshakeTimeout?: number;
  readonly maxPayload?: number;
  readonly autoPong?: boolean;
  readonly perMessageDeflate?: unknown;
}

/** Of RFC 6455, section 1.3. */
const GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

const sha1 = (text: string): Buffer =>
  running().require<typeof import('node:crypto')>('crypto').createHash('sha1').update(text).digest();

/** Servers tell their clients apart by it, so it must differ for each connection, but it need not be drawn. */
const keyOf = (connection: string): string => sha1(connection).subarray(0, 16).toString('base64');

export const acceptanceOf = (key: unknown): string => sha1(key + GUID).toString('base64');

const REFUSED_OPTIONS =
  'agent createConnection finishRequest followRedirects protocolVersion lookup signal closeTimeout';

function urlOf(address: string | URL): URL {
  if (!URL.canParse(address)) throw new SyntaxError(`Invalid URL: ${address}`);
  const url = new URL(String(new URL(address)).replace(/^http(s?):/, 'ws$1:'));
  if (url.protocol === 'ws+unix:') unsupported('a Unix socket', 'connects to');
  if (!/^wss?:$/.test(url.protocol))
    throw new SyntaxError('The URL\'s protocol must be one of "ws:", "wss:", "http:", "https:", or "ws+unix:"');
  if (url.hash) throw new SyntaxError('The URL contains a fragment identifier');
  return url;
}

/** Connects, and sends the request. */
export function beginHandshake(
  address: string | URL,
  protocols: readonly unknown[],
  options: ClientOptions,
): { url: URL; socket: Socket } {
  checkOptions('ws.WebSocket', options, [], REFUSED_OPTIONS.split(' '));
  const url = urlOf(address);
  if (protocols.some((one, at) => typeof one !== 'string' || !TOKEN.test(one) || protocols.indexOf(one) < at))
    throw new SyntaxError('An invalid or duplicated subprotocol was specified');
  const { headers, origin, perMessageDeflate = true } = options;
  const auth = credentialsOf(url) ?? options.auth;
  const fields = Object.entries({
    Host: url.host,
    ...(auth && { Authorization: basicAuthorization(auth) }),
    ...headers,
    'Sec-WebSocket-Version': 13,
    Connection: 'Upgrade',
    Upgrade: 'websocket',
    ...(Boolean(perMessageDeflate) && { 'Sec-WebSocket-Extensions': 'permessage-deflate; client_max_window_bits' }),
    ...(protocols.length > 0 && { 'Sec-WebSocket-Protocol': protocols.join(',') }),
    ...(origin && { Origin: origin }),
  });
  // Of two that differ only in their case, the later counts.
  const distinct = new Map(fields.map((field) => [field[0].toLowerCase(), field as Field]));
  const raw = rawOf([...distinct.values()]);
  const socket = new Socket(portOf(url));
  const head = {
    method: 'GET',
    url: url.pathname + url.search,
    headers: [...raw, 'Sec-WebSocket-Key', keyOf(socket.name)],
  };
  socket.transmit({ kind: 'http', head, data: '', isLast: true });
  return { url, socket };
}

/** Why the client cannot go on, if it cannot. */
export function refusalIn({ status, headers }: ResponseHead, protocols: readonly unknown[]): string | undefined {
  if (status !== 101) return `Unexpected server response: ${status}`;
  if (headerOf(headers, 'sec-websocket-extensions')) unsupported('an extension of WebSocket');
  const chosen = headerOf(headers, 'sec-websocket-protocol');
  if (chosen === undefined) return protocols.length > 0 ? 'Server sent no subprotocol' : undefined;
  if (protocols.length === 0) return 'Server sent a subprotocol but none was requested';
  return protocols.includes(chosen) ? undefined : 'Server sent an invalid subprotocol';
}
