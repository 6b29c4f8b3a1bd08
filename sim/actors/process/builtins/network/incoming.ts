// `http.IncomingMessage`: a request at a server, or a response at a client, as in Node 20.20.
import type { Readable } from 'node:stream';
import type { HttpPacket, RawHeaders, RequestHead, ResponseHead } from '../../../../devices/connections/packets.ts';
import type { Callable } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';
import { nextTick, type Socket } from './socket.ts';
import { bufferOf, dated, pairsOf } from './wire.ts';

/** Of these, Node keeps the first and drops the rest. */
const SINGLE =
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since
  last-modified location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/);

type Headers = Record<string, string | string[] | undefined>;

export interface Incoming extends Readable {
  socket: Socket;
  headers: Headers;
  method: string | null;
  url: string;
  complete: boolean;
  req?: unknown;
  _consuming: boolean;
  _dump(): void;
}

export const connectionReset = (message: string): Error => Object.assign(new Error(message), { code: 'ECONNRESET' });

function joined(raw: RawHeaders): Headers {
  const headers: Headers = {};
  for (const [spelled, value] of pairsOf(raw)) {
    const name = spelled.toLowerCase();
    const earlier = Object.hasOwn(headers, name) ? headers[name] : undefined;
    if (name === 'set-cookie') headers[name] = [...(earlier ?? []), value];
    else if (earlier === undefined) headers[name] = value;
    else if (!SINGLE.includes(name)) headers[name] = `${earlier}${name === 'cookie' ? ';' : ','} ${value}`;
  }
  return headers;
}

/** The class extends the program's own `Readable`, so it is made with the module. */
export const incomingClass = (
  Base: typeof Readable,
): (new (
  socket: Socket,
  head?: RequestHead | ResponseHead,
) => Incoming) =>
  class IncomingMessage extends Base {
    socket: Socket;
    httpVersion = '1.1';
    httpVersionMajor = 1;
    httpVersionMinor = 1;
    method: string | null;
    url: string;
    statusCode: number | null;
    statusMessage: string | null;
    complete = false;
    aborted = false;
    trailers = {};
    rawTrailers = [];
    // `node:stream` knows a request by these two.
    _consuming = false;
    _dumped = false;
    readonly #raw: RawHeaders;
    #headers: Headers | undefined;

    constructor(socket: Socket, head: Partial<RequestHead & ResponseHead> = {}) {
      super();
      this.socket = socket;
      this.method = head.method ?? null;
      this.url = head.url ?? '';
      this.statusCode = head.status ?? null;
      this.statusMessage = head.reason ?? null;
      this.#raw = head.headers ?? [];
    }

    get connection(): Socket {
      return this.socket;
    }

    get rawHeaders(): string[] {
      return this.#raw.map(dated);
    }

    get headers(): Headers {
      this.#headers ??= joined(this.rawHeaders);
      return this.#headers;
    }

    set headers(headers: Headers) {
      this.#headers = headers;
    }

    setTimeout(ms: number, callback?: Callable): this {
      this.socket.setTimeout(ms);
      return callback ? this.on('timeout', callback) : this;
    }

    override _read(): void {
      this._consuming = true;
    }

    _dump(): void {
      if (this._dumped) return;
      this._dumped = true;
      this.removeAllListeners('data').resume();
    }

    override _destroy(error: Error | null, done: (error: Error | null) => void): void {
      if (!this.readableEnded || !this.complete) {
        this.aborted = true;
        this.emit('aborted');
        this.socket?.destroy(error);
      }
      nextTick(() => done(this.listenerCount('error') > 0 ? error : null));
    }
  };

export function newIncoming(socket: Socket, head: RequestHead | ResponseHead): Incoming {
  const { IncomingMessage } = running().require<{ IncomingMessage: ReturnType<typeof incomingClass> }>('http');
  return new IncomingMessage(socket, head);
}

/** Hands over the body that a packet has. */
export function fill(message: Incoming, { data, isLast }: HttpPacket): void {
  if (data && !Reflect.get(message, '_dumped')) message.push(bufferOf(data));
  if (!isLast) return;
  message.complete = true;
  message.push(null);
}
