// `http.ClientRequest`, as in Node 20.20.
import type { HttpPacket, ResponseHead } from '../../../../devices/connections/packets.ts';
import { abortError, type Callable, nodeError } from '../../runtime/realm.ts';
import { checkOptions, unsupported } from '../../runtime/support.ts';
import { onAbort } from '../events/module.ts';
import { connectionReset, fill, type Incoming, newIncoming } from './incoming.ts';
import { type Field, OutgoingMessage, rawOf, validateHeaderName } from './outgoing.ts';
import { nextTick, Socket } from './socket.ts';
import { basicAuthorization, credentialsOf, headerOf } from './wire.ts';

interface Options {
  protocol?: string;
  host?: string;
  hostname?: string;
  port?: number | string;
  path?: string;
  method?: string;
  auth?: string;
  headers?: object;
  timeout?: number;
  signal?: AbortSignal;
  agent?: unknown;
}

const REFUSED_OPTIONS = 'createConnection socketPath lookup localAddress localPort setHost uniqueHeaders'.split(' ');
const WITHOUT_BODY = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE'];

function optionsOf(values: unknown[]): Options {
  const url = typeof values[0] === 'string' || values[0] instanceof URL ? new URL(values.shift() as string) : undefined;
  const { protocol, hostname, port } = url ?? {};
  const ofUrl = url && { protocol, hostname, port, path: url.pathname + url.search, auth: credentialsOf(url) };
  const options: Options = { ...ofUrl, ...(values[0] as object) };
  checkOptions('http.request', options, [], REFUSED_OPTIONS);
  if (options.agent) unsupported('the option agent of http.request');
  if (Array.isArray(options.headers)) unsupported('a list as the headers of http.request');
  if ((options.protocol ?? 'http:') !== 'http:')
    throw nodeError(
      TypeError,
      'ERR_INVALID_PROTOCOL',
      `Protocol "${options.protocol}" not supported. Expected "http:"`,
    );
  if (/[^\u0021-\u00ff]/.test(options.path ?? ''))
    throw nodeError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
  if (options.method) validateHeaderName(options.method, 'Method');
  rawOf(Object.entries(options.headers ?? {}));
  return options;
}

export class ClientRequest extends OutgoingMessage {
  readonly protocol = 'http:';
  readonly host: string;
  readonly method: string;
  readonly path: string;
  readonly reusedSocket = false;
  aborted = false;
  res: Incoming | null = null;
  readonly #keepsAlive: boolean;
  #hasFailed = false;

  constructor(...values: unknown[]) {
    const callback = typeof values.at(-1) === 'function' ? (values.pop() as Callable) : undefined;
    const { hostname, host, port, method, path, auth, headers, timeout, signal, agent } = optionsOf(values);
    const number = Number(port || 80);
    super(new Socket(number));
    this.host = hostname || host || 'localhost';
    this.method = method?.toUpperCase() || 'GET';
    this.path = path || '/';
    this.#keepsAlive = agent !== false;
    for (const [name, value] of Object.entries(headers ?? {}) as Field[]) this.setHeader(name, value);
    if (!this.hasHeader('host')) this.setHeader('Host', number === 80 ? this.host : `${this.host}:${number}`);
    if (auth && !this.hasHeader('authorization')) this.setHeader('Authorization', basicAuthorization(auth));
    if (callback) this.once('response', callback);
    if (timeout) this.setTimeout(timeout);
    if (signal)
      this.once(
        'close',
        onAbort(signal, () => this.destroy(abortError(signal))),
      );
    this.#watch(this.socket);
  }

  _implicitHeader(): void {
    const headers = rawOf(this._fields());
    const refused = ['upgrade', 'expect'].find((name) => headerOf(headers, name));
    if (refused) unsupported(`the header ${refused} in http.request`, 'sends');
    if (!headerOf(headers, 'connection')) headers.push('Connection', this.#keepsAlive ? 'keep-alive' : 'close');
    if (!WITHOUT_BODY.includes(this.method)) headers.push(...this._framing(headers));
    this._header = { method: this.method, url: this.path, headers };
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: unknown): this {
    if (!this.destroyed) this.res?._dump();
    return super.destroy(error);
  }

  setNoDelay(): void {
    this.socket.setNoDelay();
  }

  setSocketKeepAlive(): void {
    this.socket.setKeepAlive();
  }

  #watch(socket: Socket): void {
    nextTick(() => this.destroyed || this.emit('socket', socket));
    const releaseIfDone = (): unknown => this.finished && this.res?.complete && socket.release();
    this.on('finish', releaseIfDone);
    socket.receive = (packet) => {
      const { head } = packet as HttpPacket<ResponseHead>;
      if (head) this.#respond(newIncoming(socket, head));
      fill(this.res as Incoming, packet as HttpPacket);
      releaseIfDone();
    };
    socket.on('timeout', () => this.emit('timeout'));
    socket.on('error', (error) => {
      this.#hasFailed = true;
      this.emit('error', error);
    });
    socket.on('close', () => {
      const { res } = this;
      if (!res && !this.#hasFailed) this.emit('error', connectionReset('socket hang up'));
      if (res && !res.complete) res.destroy(connectionReset('aborted'));
      // The request is over only once its response has been read.
      if (res?.complete && res.readable && !this.destroyed) res.prependOnceListener('close', () => this._emitClose());
      else this._emitClose();
    });
  }

  #respond(response: Incoming): void {
    this.res = response;
    response.req = this;
    if (!this.emit('response', response)) response._dump();
  }
}
