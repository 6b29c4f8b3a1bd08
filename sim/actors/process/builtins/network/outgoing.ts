// `http.OutgoingMessage`, which a server's response and a client's request extend, as in Node 20.20. The network takes
// each write at once, so `write` never asks its caller to wait.
import type { RawHeaders, RequestHead, ResponseHead } from '../../../../devices/connections/packets.ts';
import { type Callable, invalidType, nodeError } from '../../runtime/realm.ts';
import { unsupported } from '../../runtime/support.ts';
import { Emitter, nextTick, type Socket } from './socket.ts';
import { bytesOf, headerOf, packetsOf, TOKEN } from './wire.ts';

type Value = string | number | readonly string[];
export type Field = readonly [name: string, value: Value];

export function validateHeaderName(name: unknown, label = 'Header name'): void {
  if (typeof name !== 'string' || !TOKEN.test(name))
    throw nodeError(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${name}"]`);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined)
    throw nodeError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`);
  if (/[^\t\x20-\x7e\x80-\xff]/.test(String(value)))
    throw nodeError(TypeError, 'ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`);
}

export const rawOf = (fields: readonly Field[]): string[] =>
  fields.flatMap(([name, value]) => {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    const values = Array.isArray(value) && name.toLowerCase() === 'cookie' ? [value.join('; ')] : [value].flat();
    return values.flatMap((one) => [name, String(one).trim()]);
  });

export abstract class OutgoingMessage extends Emitter {
  socket: Socket;
  finished = false;
  destroyed = false;
  writable = true;
  // `node:stream` knows an outgoing message by these four.
  _closed = false;
  _defaultKeepAlive = true;
  _removedConnection = false;
  _removedContLen = false;
  /** The head, once it is fixed. It goes out with the first write. */
  _header: RequestHead | ResponseHead | null = null;
  _hasBody = true;
  /** The length of the body, if that was known before the head was fixed. */
  _contentLength: number | null = null;
  readonly #fields: Map<string, Field> = new Map();
  #sent: 'nothing' | 'head' | 'all' = 'nothing';
  #length = 0;
  #error: unknown = null;

  constructor(socket: Socket) {
    super();
    this.socket = socket;
  }

  abstract _implicitHeader(): void;

  get connection(): Socket {
    return this.socket;
  }

  get headersSent(): boolean {
    return this._header !== null;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get writableFinished(): boolean {
    return this.finished;
  }

  get closed(): boolean {
    return this._closed;
  }

  get errored(): unknown {
    return this.#error;
  }

  get writableLength(): number {
    return 0;
  }

  get writableNeedDrain(): boolean {
    return false;
  }

  get writableObjectMode(): boolean {
    return false;
  }

  setHeader(name: string, value: Value): this {
    this._requireNoHead('set');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.#fields.set(name.toLowerCase(), [name, value]);
    return this;
  }

  appendHeader(name: string, value: Value): this {
    this._requireNoHead('append');
    const [spelled, earlier] = this.#fields.get(name.toLowerCase()) ?? [name];
    return this.setHeader(spelled, earlier === undefined ? value : ([earlier, value].flat() as string[]));
  }

  getHeader(name: string): Value | undefined {
    return this.#fields.get(name.toLowerCase())?.[1];
  }

  getHeaders(): Record<string, Value> {
    return Object.setPrototypeOf(Object.fromEntries([...this.#fields].map(([name, [, value]]) => [name, value])), null);
  }

  getHeaderNames(): string[] {
    return [...this.#fields.keys()];
  }

  hasHeader(name: string): boolean {
    return this.#fields.has(name.toLowerCase());
  }

  removeHeader(name: string): void {
    this._requireNoHead('remove');
    this.#fields.delete(name.toLowerCase());
  }

  flushHeaders(): void {
    if (!this._header) this._implicitHeader();
    this.#send('', false);
  }

  write(chunk: unknown, ...rest: unknown[]): boolean {
    const callback = (typeof rest.at(-1) === 'function' ? rest.pop() : () => {}) as Callable;
    const data = this.#dataOf(chunk, rest[0]);
    if (this.finished || this.destroyed) return this.#refuseWrite(callback);
    if (!this._header) this._implicitHeader();
    if (this._hasBody) this.#send(data, false);
    nextTick(() => callback(null));
    return true;
  }

  end(...values: unknown[]): this {
    const callback = typeof values.at(-1) === 'function' ? (values.pop() as Callable) : undefined;
    const [chunk, encoding] = values;
    if (this.finished) {
      if (chunk) this.#refuseWrite(callback ?? (() => {}));
      else callback?.(nodeError(Error, 'ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished'));
      return this;
    }
    const data = chunk ? this.#dataOf(chunk, encoding) : '';
    if (!this._header && !this.destroyed) {
      this._contentLength = data.length;
      this._implicitHeader();
    }
    if (callback) this.once('finish', callback);
    this.finished = true;
    if (this.destroyed || this.socket.destroyed) return this;
    this.#send(this._hasBody ? data : '', true);
    const finish = (): unknown => this.emit('finish');
    if (this.socket.connecting) this.socket.once('connect', finish);
    else nextTick(finish);
    return this;
  }

  destroy(error?: unknown): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.#error = error;
    this.socket?.destroy(error);
    return this;
  }

  setTimeout(ms: number, callback?: Callable): this {
    this.socket.setTimeout(ms);
    return callback ? this.once('timeout', callback) : this;
  }

  _fields(): Field[] {
    return [...this.#fields.values()];
  }

  _requireNoHead(verb: string): void {
    if (this._header)
      throw nodeError(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${verb} headers after they are sent to the client`);
  }

  /** The header that tells the receiver where the body ends, if `headers` has none. */
  _framing(headers: RawHeaders): string[] {
    if (!this._hasBody || (headerOf(headers, 'content-length') ?? headerOf(headers, 'transfer-encoding'))) return [];
    const length = this._contentLength;
    return length === null ? ['Transfer-Encoding', 'chunked'] : ['Content-Length', String(length)];
  }

  _emitClose(): void {
    if (this._closed) return;
    this._closed = this.destroyed = true;
    this.emit('close');
  }

  #dataOf(chunk: unknown, encoding: unknown): string {
    if (chunk === null) throw nodeError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
    if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array))
      throw invalidType('chunk', 'of type string or an instance of Buffer or Uint8Array', chunk);
    return bytesOf(chunk, (encoding ?? undefined) as BufferEncoding);
  }

  #refuseWrite(callback: Callable): false {
    const error = this.finished
      ? nodeError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
      : nodeError(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
    const emits = !this.destroyed;
    nextTick(() => {
      callback(error);
      if (emits && !this._closed) this.emit('error', error);
    });
    return false;
  }

  /** The receiver goes by the head: a body is complete once it has the length that was declared, `end` or no `end`. */
  #send(data: string, isEnd: boolean): void {
    const head = this._header as RequestHead | ResponseHead;
    const isChunked = headerOf(head.headers, 'transfer-encoding') !== undefined;
    const declared = !this._hasBody ? 0 : isChunked ? undefined : Number(headerOf(head.headers, 'content-length') ?? 0);
    this.#length += data.length;
    if (declared !== undefined && (isEnd ? this.#length !== declared : this.#length > declared))
      unsupported(`a body of ${this.#length} bytes under a Content-Length of ${declared}`, 'sends');
    if (this.#sent === 'all' || (this.#sent === 'head' && !data && !isEnd)) return;
    const isLast = isEnd || this.#length === declared;
    for (const packet of packetsOf(this.#sent === 'nothing' ? head : undefined, data, isLast))
      this.socket.transmit(packet);
    this.#sent = isLast ? 'all' : 'head';
  }
}
