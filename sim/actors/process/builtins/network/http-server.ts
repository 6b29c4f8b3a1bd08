// `http.Server` and `http.ServerResponse`, as in Node 20.20.
import { channelOfPort } from '../../../../devices/connections/connections.ts';
import type { Heard, HttpPacket, RequestHead } from '../../../../devices/connections/packets.ts';
import type { Waiting } from '../../runtime/port.ts';
import { type Callable, nodeError, type Realm } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';
import { checkOptions, complete, shapeFrom, unsupported } from '../../runtime/support.ts';
import { connectionReset, fill, type Incoming, newIncoming } from './incoming.ts';
import { type Field, OutgoingMessage, rawOf } from './outgoing.ts';
import { Emitter, LOOPBACK, nextTick, Socket, systemError } from './socket.ts';
import { bufferOf, headerOf, NOW, pairsOf } from './wire.ts';

const FIRST_FREE_PORT = 49_152;
const PORTS_OF_A_PROCESS = 64;
const FREE_PORTS = 16_384;
/** These concern a connection's later requests, or only when its packets go. */
const SERVER_OPTIONS = ['keepAliveTimeout', 'keepAlive', 'keepAliveInitialDelay', 'noDelay'];

export const reasonOf = (status: number): string | undefined =>
  running().require<typeof import('node:http')>('http').STATUS_CODES[status];

export class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  statusMessage: string | undefined;
  sendDate = true;
  _sent100 = false;
  readonly req: Incoming;

  constructor(request: Incoming) {
    super(request.socket);
    this.req = request;
    this._hasBody = request.method !== 'HEAD';
  }

  _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  writeHead(given: number, ...rest: unknown[]): this {
    this._requireNoHead('write');
    const status = given | 0;
    if (status < 100 || status > 999)
      throw nodeError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${given}`);
    if (status < 200) unsupported(`the status ${status}`, 'sends');
    const reason = typeof rest[0] === 'string' ? rest[0] : this.statusMessage || reasonOf(status) || 'unknown';
    const more = rest.findLast((one) => typeof one === 'object') ?? {};
    const listed = Array.isArray(more) && (Array.isArray(more[0]) ? more : pairsOf(more));
    const fields = (listed || Object.entries(more as object)) as Field[];
    // Node keeps them for `getHeader` only if some header has been set.
    const merges = this._fields().length > 0;
    if (merges) for (const [name, value] of fields) this.setHeader(name, value);
    const headers = rawOf(merges ? this._fields() : fields);
    if (this.sendDate && !headerOf(headers, 'date')) headers.push('Date', NOW);
    if (!headerOf(headers, 'connection')) {
      const closes = this.req.headers.connection === 'close';
      headers.push('Connection', ...(closes ? ['close'] : ['keep-alive', 'Keep-Alive', 'timeout=5']));
    }
    this.statusCode = status;
    this.statusMessage = reason;
    this._hasBody &&= status !== 204 && status !== 304;
    this._header = { status, reason, headers: [...headers, ...this._framing(headers)] };
    return this;
  }
}

/** One request and its response. */
function exchange(server: Server, request: Incoming, first: HttpPacket): void {
  const { socket } = request;
  const response = new ServerResponse(request);
  let isAnswered = false;
  const releaseIfDone = (): unknown => isAnswered && request.complete && socket.release();
  socket.receive = (packet) => {
    fill(request, packet as HttpPacket);
    releaseIfDone();
  };
  socket.on('error', (error) => server.emit('clientError', error, socket));
  socket.on('timeout', () => {
    const heard = [!request.complete && request.emit('timeout', socket), response.emit('timeout', socket)];
    if (!server.emit('timeout', socket) && !heard.includes(true)) socket.destroy();
  });
  socket.on('close', () => {
    if (!isAnswered) request.destroy(connectionReset('aborted'));
    response._emitClose();
  });
  response.on('finish', () => {
    isAnswered = true;
    if (!request._consuming) request._dump();
    nextTick(() => response._emitClose());
    releaseIfDone();
  });
  server.emit('request', request, response);
  // Node's parser runs the ticks and microtasks after it has handed over a body, and before it tells of the end.
  if (first.data) running().loop.callback(() => fill(request, { ...first, isLast: false }));
  if (first.isLast) socket.receive({ ...first, data: '' });
}

const portsTaken = new WeakMap<Realm, number>();

/** Each process has a range of its own, so which port it gets does not depend on the others. */
function freePort(realm: Realm): number {
  const taken = portsTaken.get(realm) ?? 0;
  portsTaken.set(realm, taken + 1);
  return FIRST_FREE_PORT + ((realm.launch.pid * PORTS_OF_A_PROCESS + taken) % FREE_PORTS);
}

function placeOf(values: unknown[]): { port: number; host?: string } {
  const [first, second] = values;
  checkOptions('server.listen', first, ['port', 'host', 'backlog', 'exclusive'], ['path', 'fd', 'signal', 'ipv6Only']);
  const { port, host } = (Object(first) === first ? first : { port: first, host: second }) as Record<string, unknown>;
  const number = Number(port ?? 0);
  if (typeof port === 'string' && Number.isNaN(number)) unsupported('a Unix socket', 'listens on');
  if (number !== (number & 0xffff))
    throw nodeError(RangeError, 'ERR_SOCKET_BAD_PORT', `options.port should be >= 0 and < 65536. Received ${port}.`);
  return { port: number, host: typeof host === 'string' && host ? host : undefined };
}

export class Server extends Emitter {
  keepAliveTimeout = 5000;
  timeout = 0;
  readonly #sockets: Set<Socket> = new Set();
  #listener: Waiting | undefined;
  #address: { address: string; family: string; port: number } | null = null;
  #isReferenced = true;
  #isClosing = false;

  constructor(...values: unknown[]) {
    super();
    if (typeof values.at(-1) === 'function') this.on('request', values.pop() as Callable);
    checkOptions('http.createServer', values[0], SERVER_OPTIONS);
  }

  get listening(): boolean {
    return this.#address !== null;
  }

  listen(...values: unknown[]): this {
    if (this.listening)
      throw nodeError(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    if (typeof values.at(-1) === 'function') this.once('listening', values.pop() as Callable);
    const { port, host } = placeOf(values);
    // Node looks a host up first, which for an address takes a tick.
    if (host) nextTick(() => this.#bind(port, /^[\d.]+$|:/.test(host) ? host : LOOPBACK));
    else this.#bind(port, '::');
    return this;
  }

  address(): object | null {
    return this.#address && { ...this.#address };
  }

  close(callback?: Callable): this {
    const address = this.#address;
    const error = address ? [] : [nodeError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.')];
    if (typeof callback === 'function') this.once('close', () => callback(...error));
    running().port.cancel(this.#listener);
    if (address) running().port.tell({ call: 'unlisten', port: address.port });
    this.#address = null;
    this.#isClosing = true;
    this.#closeIfDrained();
    return this;
  }

  closeAllConnections(): void {
    for (const socket of this.#sockets) if (!socket.isUpgrading) socket.destroy();
  }

  /** None is idle, as each ends with its exchange. */
  closeIdleConnections(): void {}

  setTimeout(ms: number, callback?: Callable): this {
    this.timeout = ms;
    return callback ? this.on('timeout', callback) : this;
  }

  ref(): this {
    return this.#reference(true);
  }

  unref(): this {
    return this.#reference(false);
  }

  #reference(isReferenced: boolean): this {
    this.#isReferenced = isReferenced;
    if (this.#listener) this.#listener.referenced = isReferenced;
    return this;
  }

  #bind(wanted: number, address: string): void {
    const realm = running();
    const port = wanted || freePort(realm);
    const { value, error } = realm.port.askAndBlock({ call: 'listen', port, host: realm.launch.host });
    if (value === 'elsewhere') unsupported(`port ${port} while another host does`, 'listens on');
    if (error) {
      const message = `listen ${error.code}: address already in use ${address}:${port}`;
      nextTick(() => this.emit('error', systemError(error.code, 'listen', message, { address, port })));
      return;
    }
    this.#address = { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port };
    this.#isClosing = false;
    this.#listener = realm.port.listen<Heard>(channelOfPort(port), (heard) => {
      // Anything else is the break of a connection of which nothing has arrived.
      if (heard.opens) this.#accept(new Socket(port, heard.opens), heard as HttpPacket<RequestHead>);
    });
    this.#reference(this.#isReferenced);
    nextTick(() => this.listening && this.emit('listening'));
  }

  #accept(socket: Socket, first: HttpPacket<RequestHead>): void {
    this.#sockets.add(socket);
    socket.on('close', () => {
      this.#sockets.delete(socket);
      this.#closeIfDrained();
    });
    socket.setTimeout(this.timeout);
    this.emit('connection', socket);
    if (socket.destroyed) return;
    const head = first.head as RequestHead;
    const request = newIncoming(socket, head);
    const upgrades =
      headerOf(head.headers, 'upgrade') && /\bupgrade\b/i.test(headerOf(head.headers, 'connection') ?? '');
    if (upgrades && this.listenerCount('upgrade') > 0) {
      socket.isUpgrading = true;
      fill(request, first);
      this.emit('upgrade', request, socket, bufferOf(''));
    } else exchange(this, request, first);
  }

  #closeIfDrained(): void {
    if (!this.#isClosing || this.#sockets.size > 0) return;
    this.#isClosing = false;
    nextTick(() => this.emit('close'));
  }
}

complete('server', Server.prototype, shapeFrom('getConnections() maxConnections maxRequestsPerSocket'));
