// A tab's `WebSocket`, by the WHATWG WebSockets standard. It speaks through a WebSocket of ws.
import { MessageEvent } from '../../browser/channels.ts';
import { declare, fire, Target } from '../../browser/events.ts';
import { running } from '../../runtime/running.ts';
import { share } from '../../runtime/shared.ts';
import { baseUrl } from './fetch-messages.ts';
import { timers } from './socket.ts';
import { WebSocket as Inner, READY_STATES } from './web-socket.ts';
import { fieldsOf, SOCKET_EVENTS } from './web-socket-events.ts';
import { bytesOf } from './wire.ts';

const MAX_REASON = 123;

function dial(address: unknown, protocols: unknown): Inner {
  try {
    const base = baseUrl();
    return new Inner(new URL(String(address), base), protocols, { origin: base && new URL(base).origin });
  } catch (error) {
    running().loop.alive();
    throw new DOMException((error as Error).message, 'SyntaxError');
  }
}

export class WebSocket extends Target {
  readonly #inner: Inner;
  #isGivingUp = false;

  constructor(address: unknown, protocols: unknown = []) {
    super();
    const inner = dial(address, protocols);
    this.#inner = inner;
    inner.binaryType = 'blob';
    for (const type of SOCKET_EVENTS) {
      inner.on(type, (...values) => {
        // Once `close()` has been called, messages are dropped.
        if (type === 'message' && inner.readyState !== READY_STATES.OPEN) return;
        const event = Object.assign(
          type === 'message' ? new MessageEvent(type) : new Event(type),
          type === 'error' ? {} : fieldsOf(inner, type, values),
        );
        if (this.#isGivingUp) timers().setImmediate(() => fire(event, this));
        else fire(event, this);
      });
    }
  }

  get url(): string | undefined {
    return this.#inner.url;
  }

  get readyState(): number {
    return this.#inner.readyState;
  }

  get protocol(): string {
    return this.#inner.protocol;
  }

  get extensions(): string {
    return this.#inner.extensions;
  }

  get bufferedAmount(): number {
    return this.#inner.bufferedAmount;
  }

  get binaryType(): string {
    return this.#inner.binaryType;
  }

  set binaryType(type: string) {
    if (type === 'blob' || type === 'arraybuffer') this.#inner.binaryType = type;
  }

  send(data: unknown): void {
    if (this.readyState === READY_STATES.CONNECTING)
      throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
    this.#inner.send(data instanceof ArrayBuffer || ArrayBuffer.isView(data) ? data : String(data));
  }

  close(code?: number, reason?: string): void {
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code < 5000))
      throw new DOMException(
        `The close code must be either 1000, or between 3000 and 4999. ${code} is neither.`,
        'InvalidAccessError',
      );
    if (bytesOf(String(reason ?? '')).length > MAX_REASON)
      throw new DOMException('The close reason must not be greater than 123 UTF-8 bytes.', 'SyntaxError');
    // A browser tells of a handshake that was given up in a later task, and ws within this one.
    this.#isGivingUp ||= this.readyState === READY_STATES.CONNECTING;
    this.#inner.close(code ?? (reason === undefined ? undefined : 1000), reason);
  }
}

declare(WebSocket, SOCKET_EVENTS.join(' '));
Object.assign(WebSocket.prototype, READY_STATES);
share(Object.assign(WebSocket, READY_STATES));
