// `WebSocket` of the package ws, as in its version 8.23. The network takes each message at once, so `bufferedAmount`
// counts only what was sent after the close, as it does there.
import type { Frame, HttpPacket, ResponseHead } from '../../../../devices/connections/packets.ts';
import type { Bytes } from '../../../../devices/device.ts';
import { type Callable, nodeError } from '../../runtime/realm.ts';
import { checkOptions, complete, shapeFrom, unsupported } from '../../runtime/support.ts';
import { connectionReset, newIncoming } from './incoming.ts';
import { nextTick, type Socket } from './socket.ts';
import { WebSocketEvents } from './web-socket-events.ts';
import { beginHandshake, type ClientOptions, refusalIn } from './web-socket-handshake.ts';
import { arrayOf, bufferOf, bytesOf, headerOf } from './wire.ts';

export const READY_STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 } as const;
const { CONNECTING, OPEN, CLOSING, CLOSED } = READY_STATES;

const NO_CODE = 1005;
const ABNORMAL = 1006;
const TOO_BIG = 1009;
const MAX_PAYLOAD = 100 * 2 ** 20;
const MAX_CONTROL = 125;

const isCloseCode = (code: unknown): boolean =>
  typeof code === 'number' &&
  ((code >= 1000 && code <= 1014 && (code < 1004 || code > 1006)) || (code >= 3000 && code < 5000));

export class WebSocket extends WebSocketEvents {
  /** Programs read these two, although they are private in ws. */
  _socket: Socket | null = null;
  _protocol = '';
  #state: number = CONNECTING;
  #url: string | undefined;
  #binaryType = 'nodebuffer';
  #unsent = 0;
  #dialling: Socket | undefined;
  #hasSentClose = false;
  #heardClose: Frame | undefined;
  readonly #options: ClientOptions;

  /** A server gives no address. */
  constructor(address: string | URL | null, ...rest: unknown[]) {
    super();
    const hasProtocols = Array.isArray(rest[0]) || Object(rest[0]) !== rest[0];
    this.#options = { ...(rest[hasProtocols ? 1 : 0] as ClientOptions) };
    if (address !== null)
      this.#dial(address, [(hasProtocols ? rest[0] : undefined) ?? this.#options.protocols ?? []].flat());
  }

  get readyState(): number {
    return this.#state;
  }

  get url(): string | undefined {
    return this.#url;
  }

  get protocol(): string {
    return this._protocol;
  }

  get extensions(): string {
    return '';
  }

  get isPaused(): boolean {
    return false;
  }

  get bufferedAmount(): number {
    return this.#unsent;
  }

  get binaryType(): string {
    return this.#binaryType;
  }

  set binaryType(type: string) {
    if (['nodebuffer', 'arraybuffer', 'fragments', 'blob'].includes(type)) this.#binaryType = type;
  }

  get _wasClean(): boolean {
    return this.#hasSentClose && this.#heardClose !== undefined;
  }

  send(data: unknown, ...rest: unknown[]): void {
    const { binary = !['string', 'number'].includes(typeof data), fin = true } = Object(rest[0]);
    if (!fin) unsupported('a message in fragments', 'sends');
    checkOptions('ws.send', rest[0], [], ['mask']);
    this.#send(binary ? 'binary' : 'text', [data, ...rest]);
  }

  ping(...values: unknown[]): void {
    this.#send('ping', values);
  }

  pong(...values: unknown[]): void {
    this.#send('pong', values);
  }

  close(code?: number, reason?: string | Uint8Array): void {
    if (this.#state === CONNECTING) this.terminate();
    if (this.#state !== OPEN) return;
    if (code !== undefined && !isCloseCode(code))
      throw new TypeError('First argument must be a valid error code number');
    const data = code !== undefined && reason?.length ? bytesOf(reason) : '';
    if (data.length > MAX_CONTROL - 2) throw new RangeError('The message must not be greater than 123 bytes');
    this._socket?.transmit({ kind: 'close', data, ...(code !== undefined && { code }) });
    this.#hasSentClose = true;
    this.#state = CLOSING;
  }

  terminate(): void {
    if (this.#state === CONNECTING)
      this.#giveUp(new Error('WebSocket was closed before the connection was established'));
    if (this.#state === CLOSED) return;
    this.#state = CLOSING;
    this._socket?.destroy();
  }

  setSocket(socket: Socket): void {
    this._socket = socket.setTimeout(0);
    socket.receive = (frame) => this.#receive(frame as Frame);
    const closing = (): void => {
      this.#state = CLOSING;
    };
    socket.on('error', closing).on('end', closing);
    socket.on('close', () => this.#emitClose());
    this.#state = OPEN;
    this.emit('open');
  }

  #dial(address: string | URL, protocols: unknown[]): void {
    const { url, socket } = beginHandshake(address, protocols, this.#options);
    this.#url = url.href;
    this.#dialling = socket;
    socket.setTimeout(this.#options.handshakeTimeout ?? 0, () =>
      this.#giveUp(new Error('Opening handshake has timed out')),
    );
    socket.on('error', (error) => this.#giveUp(error));
    socket.on('end', () => this.#giveUp(connectionReset('socket hang up')));
    socket.receive = (packet) => {
      const response = (packet as HttpPacket).head as ResponseHead;
      if (response.status !== 101 && this.listenerCount('unexpected-response') > 0)
        unsupported("the event 'unexpected-response' of a WebSocket");
      if (response.status === 101 && this.listenerCount('upgrade') > 0)
        this.emit('upgrade', newIncoming(socket, response));
      const refusal = refusalIn(response, protocols);
      if (refusal) this.#giveUp(new Error(refusal));
      if (this.#state !== CONNECTING) return;
      this._protocol = headerOf(response.headers, 'sec-websocket-protocol') ?? '';
      this.setSocket(socket);
    };
  }

  /** Ends a handshake. */
  #giveUp(error: Error): void {
    if (this.#state !== CONNECTING) return;
    this.#state = CLOSING;
    this.#dialling?.conclude();
    nextTick(() => {
      this.emit('error', error);
      this.#emitClose();
    });
  }

  #emitClose(): void {
    const { code = NO_CODE, data } = this.#heardClose ?? { code: ABNORMAL, data: '' };
    this.#state = CLOSED;
    this.emit('close', code, bufferOf(data));
  }

  #send(kind: Frame['kind'], values: unknown[]): void {
    if (this.#state === CONNECTING) throw new Error('WebSocket is not open: readyState 0 (CONNECTING)');
    const callback = values.find((one) => typeof one === 'function') as Callable | undefined;
    const given = values[0] === callback ? '' : values[0];
    const data = bytesOf(typeof given === 'number' ? String(given) : given || '');
    if (this.#state !== OPEN) {
      this.#unsent += data.length;
      const error = new Error(
        `WebSocket is not open: readyState ${this.#state} (${Object.keys(READY_STATES)[this.#state]})`,
      );
      if (callback) nextTick(() => callback(error));
      return;
    }
    if ((kind === 'ping' || kind === 'pong') && data.length > MAX_CONTROL)
      throw new RangeError('The data size must not be greater than 125 bytes');
    this._socket?.transmit({ kind, data });
    if (callback) nextTick(() => callback(null));
  }

  #receive(frame: Frame): void {
    const { kind, data, code } = frame;
    const { autoPong = true, maxPayload = MAX_PAYLOAD } = this.#options;
    if (kind === 'close') {
      this.#heardClose = frame;
      // The end that began the closing hangs up, and the other waits for that.
      if (this.#hasSentClose) this._socket?.conclude();
      else this.close(code, bufferOf(data));
    } else if (kind === 'ping' || kind === 'pong') {
      if (kind === 'ping' && autoPong && this.#state === OPEN) this.pong(bufferOf(data));
      this.emit(kind, bufferOf(data));
    } else if (maxPayload > 0 && data.length > maxPayload) {
      this.close(TOO_BIG);
      this._socket?.destroy();
      this.emit('error', nodeError(RangeError, 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH', 'Max payload size exceeded'));
    } else this.emit('message', kind === 'text' ? bufferOf(data) : this.#binaryOf(data), kind === 'binary');
  }

  #binaryOf(data: Bytes): unknown {
    if (this.#binaryType === 'blob') unsupported("a Blob (binaryType is not 'arraybuffer')", 'receives');
    if (this.#binaryType === 'arraybuffer') return arrayOf(data).buffer;
    return this.#binaryType === 'fragments' ? [bufferOf(data)] : bufferOf(data);
  }
}

Object.assign(WebSocket, READY_STATES);
complete(
  'ws.WebSocket',
  Object.assign(WebSocket.prototype, READY_STATES),
  shapeFrom('pause() resume() _receiver _sender'),
);
