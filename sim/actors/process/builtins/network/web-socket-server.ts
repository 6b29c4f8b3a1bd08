// `WebSocketServer` of the package ws, as in its version 8.23, and that package's exports.
import type { Exports } from '../../runtime/bundle.ts';
import type { Callable } from '../../runtime/realm.ts';
import { checkOptions, complete, shapeFrom, unsupported } from '../../runtime/support.ts';
import { reasonOf, Server, type ServerResponse } from './http-server.ts';
import type { Incoming } from './incoming.ts';
import { Emitter, nextTick, type Socket } from './socket.ts';
import { WebSocket } from './web-socket.ts';
import { acceptanceOf } from './web-socket-handshake.ts';
import { bytesOf } from './wire.ts';

interface Options {
  port?: number | null;
  host?: string;
  server?: Server;
  noServer?: boolean;
  path?: string;
  clientTracking?: boolean;
  perMessageDeflate?: unknown;
  verifyClient?: Callable;
  handleProtocols?: Callable;
  WebSocket: typeof WebSocket;
}

const taken = new WeakSet<Socket>();

const headOf = (status: number, lines: readonly string[]): string[] => [
  `HTTP/1.1 ${status} ${reasonOf(status)}`,
  ...lines,
];

function turnDown(socket: Socket, status: number, given?: string, more?: object): void {
  const message = given || (reasonOf(status) as string);
  const fields = {
    Connection: 'close',
    'Content-Type': 'text/html',
    'Content-Length': bytesOf(message).length,
    ...more,
  };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
  socket.end([...headOf(status, lines), '', message].join('\r\n'));
}

function demandUpgrade(_: Incoming, response: ServerResponse): void {
  const body = reasonOf(426) as string;
  const headers = {
    Connection: 'Upgrade',
    'Content-Length': body.length,
    'Content-Type': 'text/plain',
    Upgrade: 'websocket',
  };
  response.writeHead(426, headers).end(body);
}

class WebSocketServer extends Emitter {
  readonly options: Options;
  readonly clients: Set<WebSocket> | undefined;
  _server: Server | undefined;
  #state: 'running' | 'closing' | 'closed' = 'running';
  readonly #listeners: Record<string, Callable> = {
    listening: () => this.emit('listening'),
    error: (error) => this.emit('error', error),
    upgrade: (request, socket, head) => this.handleUpgrade(request, socket, head, this.emit.bind(this, 'connection')),
  };

  constructor(given: Partial<Options>, callback?: Callable) {
    super();
    this.options = { clientTracking: true, WebSocket, ...given };
    const { port, host, server, noServer, clientTracking, perMessageDeflate } = this.options;
    if ([(port ?? undefined) !== undefined, server, noServer].filter(Boolean).length !== 1)
      throw new TypeError('One and only one of the "port", "server", or "noServer" options must be specified');
    if (perMessageDeflate) unsupported('the option perMessageDeflate of ws.WebSocketServer');
    checkOptions('ws.WebSocketServer', given, [], ['closeTimeout']);
    this.clients = clientTracking ? new Set() : undefined;
    this._server = noServer ? undefined : server || new Server(demandUpgrade).listen(port, host, callback);
    for (const [name, listener] of Object.entries(this.#listeners)) this._server?.on(name, listener);
  }

  address(): object | null {
    if (this.options.noServer) throw new Error('The server is operating in "noServer" mode');
    return this._server?.address() ?? null;
  }

  close(callback?: Callable): void {
    const error = this.#state === 'closed' ? [new Error('The server is not running')] : [];
    if (callback) this.once('close', () => callback(...error));
    if (this.#state === 'closed') nextTick(() => this.#emitClose());
    if (this.#state !== 'running') return;
    this.#state = 'closing';
    const server = this._server;
    this._server = undefined;
    for (const [name, listener] of Object.entries(this.#listeners)) server?.off(name, listener);
    if (server && !this.options.server) server.close(() => this.#emitClose());
    else this.#closeIfDrained();
  }

  shouldHandle({ url }: Incoming): boolean {
    return !this.options.path || url.split('?')[0] === this.options.path;
  }

  handleUpgrade(request: Incoming, socket: Socket, _head: unknown, callback: Callable): void {
    socket.on('error', () => {});
    const { verifyClient } = this.options;
    const info = { origin: request.headers.origin, secure: false, req: request };
    const decide = (isVerified: unknown, status?: number, message?: string, headers?: object): void =>
      isVerified ? this.#open(request, socket, callback) : turnDown(socket, status || 401, message, headers);
    if (!this.shouldHandle(request)) turnDown(socket, 400);
    else if (verifyClient?.length === 2) verifyClient(info, decide);
    else decide(!verifyClient || verifyClient(info));
  }

  #open(request: Incoming, socket: Socket, callback: Callable): void {
    if (!socket.readable || !socket.writable) return void socket.destroy();
    if (taken.has(socket))
      throw new Error(
        'server.handleUpgrade() was called more than once with the same socket, possibly due to a misconfiguration',
      );
    if (this.#state !== 'running') return void turnDown(socket, 503);
    taken.add(socket);
    const { handleProtocols = ([first]: Set<string>) => first } = this.options;
    const client = new this.options.WebSocket(null, undefined, this.options);
    const offered = request.headers['sec-websocket-protocol'] as string | undefined;
    client._protocol = ((offered && handleProtocols(new Set(offered.split(/\s*,\s*/)), request)) || '') as string;
    const lines = headOf(101, [
      'Upgrade: websocket',
      'Connection: Upgrade',
      `Sec-WebSocket-Accept: ${acceptanceOf(request.headers['sec-websocket-key'])}`,
    ]);
    if (client.protocol) lines.push(`Sec-WebSocket-Protocol: ${client.protocol}`);
    this.emit('headers', lines, request);
    socket.write([...lines, '\r\n'].join('\r\n'));
    client.setSocket(socket);
    this.clients?.add(client);
    client.on('close', () => {
      if (this.clients?.delete(client) && (this.options.noServer || this.options.server)) this.#closeIfDrained();
    });
    callback(client, request);
  }

  #closeIfDrained(): void {
    if (this.#state === 'closing' && !this.clients?.size) nextTick(() => this.#emitClose());
  }

  #emitClose(): void {
    this.#state = 'closed';
    this.emit('close');
  }
}

const REST_OF_WS = {
  ...shapeFrom('createWebSocketStream() Receiver() Sender() PerMessageDeflate()'),
  extension: 'object',
  subprotocol: 'object',
} as const;

export const ws: Exports = complete(
  'ws',
  Object.assign(WebSocket as object, { WebSocket, WebSocketServer, Server: WebSocketServer }),
  REST_OF_WS,
);
