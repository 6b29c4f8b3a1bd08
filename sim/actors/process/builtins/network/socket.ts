// This folder has the stand-ins for `node:http`, `fetch` and WebSockets. Each speaks in whole packets through a Socket,
// which is one end of a connection of the device in sim/devices/connections. A program meets a Socket as a request's
// `socket` and in an `upgrade` event. It may close or watch it, and write its own side of WebSocket to it.
import type { EventEmitter as NodeEmitter } from 'node:events';
import { channelOf, type End } from '../../../../devices/connections/connections.ts';
import type { Frame, Heard, Packet } from '../../../../devices/connections/packets.ts';
import type { Bytes } from '../../../../devices/device.ts';
import type { Waiting } from '../../runtime/port.ts';
import type { Callable, Realm } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';
import { share } from '../../runtime/shared.ts';
import { complete, shapeFrom, unsupported } from '../../runtime/support.ts';
import { EventEmitter } from '../events/emitter.ts';
import { bytesOfFrame, firstFrameIn } from './frames.ts';
import { bufferOf, bytesOf, writtenResponse } from './wire.ts';

export const Emitter = EventEmitter as unknown as typeof NodeEmitter;
export const LOOPBACK = '127.0.0.1';

const ERRNOS: Record<string, number> = { EADDRINUSE: -98, ECONNRESET: -104, ECONNREFUSED: -111 };
const FIRST_CLIENT_PORT = 32_768;

export const nextTick = (run: () => void): void => running().loop.nextTick(run);
export const timers = (): typeof import('node:timers') => running().require('timers');

export const systemError = (code: string, syscall: string, message: string, more?: object): Error =>
  Object.assign(new Error(message), { errno: ERRNOS[code], code, syscall }, more);

/** How many connections each instance has made or accepted. */
const counts = new WeakMap<Realm, { client: number; server: number }>();

function numbered(side: End['side']): number {
  const count = counts.get(running()) ?? { client: 0, server: 0 };
  counts.set(running(), count);
  return ++count[side];
}

export class Socket extends Emitter {
  /** Set by the stand-in that speaks on it. Without one, the program does its own framing. */
  receive = (packet: Packet): void => {
    if (this.listenerCount('data') === 0) unsupported("an upgraded socket that has no listener for 'data'");
    this.emit('data', bufferOf(bytesOfFrame(packet as Frame)));
  };
  // ws reads these. Nothing is ever buffered.
  readonly _writableState = { length: 0 };
  readonly _readableState = { length: 0 };
  /** It has been handed to the program in an `upgrade` event. */
  isUpgrading = false;
  connecting = false;
  destroyed = false;
  readable = true;
  writable = true;
  readonly remoteAddress = LOOPBACK;
  readonly remoteFamily = 'IPv4';
  readonly localAddress = LOOPBACK;
  readonly remotePort: number;
  readonly localPort: number;
  readonly #end: End;
  readonly #events: Waiting;
  #connect: Waiting | undefined;
  #isBroken = false;
  #isPaused = false;
  /** What has been written: nothing, a response that turns the upgrade down, or after one that takes it, a part of a frame. */
  #written: 'nothing' | 'refusal' | { frame: Bytes } = 'nothing';
  #unsent: Packet[] = [];
  #idle: NodeJS.Timeout | undefined;

  /** A server gives the name of the connection that it accepts. A client gives none, and connects. */
  constructor(port: number, accepted?: string) {
    super();
    const { launch, port: world } = running();
    const side = accepted ? 'server' : 'client';
    const number = numbered(side);
    const connection = accepted ?? `${launch.id}${launch.life > 0 ? `.${launch.life}` : ''}#${number}`;
    const own = FIRST_CLIENT_PORT + number;
    [this.localPort, this.remotePort] = accepted ? [port, own] : [own, port];
    this.#end = { connection, side };
    this.#events = world.listen<Heard>(channelOf(this.#end), (heard) => this.#hear(heard));
    if (accepted) world.tell({ call: 'accept', connection });
    else this.#dial(port);
  }

  /** Of its connection. */
  get name(): string {
    return this.#end.connection;
  }

  transmit(packet: Packet): void {
    if (this.connecting) this.#unsent.push(packet);
    else if (this.writable) running().port.tell({ call: 'transmit', ...this.#end, packet }, this.#events);
    this.#idle?.refresh();
  }

  /** Lets go of a connection whose exchange is complete. Each request has one of its own. */
  release(): void {
    this.#close(nextTick, undefined, true);
  }

  /** Hangs up on a peer that has said its last word. */
  conclude(): void {
    this.#close(nextTick);
  }

  /** Node tells of the close at the end of its loop's round, and the immediates are the nearest to that. */
  destroy(error?: unknown): this {
    this.#close(timers().setImmediate, error);
    return this;
  }

  /** The only bytes that are simulated are a server's answer to an upgrade, and then the frames of WebSocket. */
  write(data: unknown, ...rest: unknown[]): boolean {
    const written = this.#written;
    if (written === 'nothing') {
      const response =
        (this.isUpgrading && writtenResponse(bytesOf(data))) || unsupported('bytes to a socket', 'writes');
      this.#written = response.head?.status === 101 ? { frame: '' } : 'refusal';
      this.transmit(response);
    } else if (written !== 'refusal') {
      written.frame += bytesOf(data);
      for (let first = firstFrameIn(written.frame); first; first = firstFrameIn(written.frame)) {
        this.transmit(first.frame);
        written.frame = first.rest;
      }
    }
    const callback = rest.at(-1);
    if (typeof callback === 'function') nextTick(() => callback(null));
    return true;
  }

  end(...values: unknown[]): this {
    if (typeof values.at(-1) === 'function') this.once('finish', values.pop() as Callable);
    if (values[0]) this.write(values[0]);
    if (this.writable) nextTick(() => this.emit('finish'));
    return this.destroy();
  }

  setTimeout(ms: number, callback?: Callable): this {
    timers().clearTimeout(this.#idle);
    const runs = ms > 0 && !this.destroyed;
    this.#idle = runs
      ? timers()
          .setTimeout(() => this.emit('timeout'), ms)
          .unref()
      : undefined;
    return runs && callback ? this.once('timeout', callback) : this;
  }

  // These change only when packets go and when a break is noticed, and search tries every such time.
  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  cork(): void {}

  uncork(): void {}

  /** ws pauses until it has parsed a long frame, and resumes within the same step. */
  pause(): this {
    this.#isPaused = true;
    return this;
  }

  resume(): this {
    this.#isPaused = false;
    return this;
  }

  ref(): this {
    this.#events.referenced = true;
    return this;
  }

  unref(): this {
    this.#events.referenced = false;
    return this;
  }

  address(): object {
    return { address: LOOPBACK, family: 'IPv4', port: this.localPort };
  }

  #dial(port: number): void {
    this.connecting = true;
    this.#connect = running().port.ask({ call: 'connect', port, connection: this.#end.connection }, ({ error }) => {
      if (error) {
        const message = `connect ${error.code} ${LOOPBACK}:${port}`;
        return this.#close(nextTick, systemError(error.code, 'connect', message, { address: LOOPBACK, port }));
      }
      this.connecting = false;
      for (const packet of this.#unsent.splice(0)) this.transmit(packet);
      this.emit('connect');
    });
  }

  #hear(heard: Heard): void {
    this.#idle?.refresh();
    if (this.#isPaused) unsupported('a socket that stays paused');
    this.#isBroken = heard.kind === 'break';
    if (heard.kind === 'break') this.#close(nextTick, systemError('ECONNRESET', 'read', 'read ECONNRESET'));
    else if (heard.kind !== 'end') this.receive(heard);
    else {
      this.readable = false;
      this.emit('end');
      this.conclude();
    }
  }

  #close(later: (run: () => void) => unknown, error?: unknown, isDone = false): void {
    if (this.destroyed) return;
    const { port } = running();
    if (!this.connecting && !this.#isBroken) port.tell({ call: 'hangUp', ...this.#end, ...(isDone && { isDone }) });
    port.cancel(this.#connect);
    port.cancel(this.#events);
    this.setTimeout(0);
    this.destroyed = true;
    this.connecting = this.readable = this.writable = false;
    if (error) nextTick(() => this.emit('error', error));
    later(() => this.emit('close', Boolean(error)));
  }
}

const OF_NET_SOCKET = `connect() read() push() unshift() pipe() unpipe() setEncoding()
  destroySoon() resetAndDestroy() bytesRead bytesWritten bufferSize pending readyState timeout`;

share(complete('socket', Socket.prototype, shapeFrom(OF_NET_SOCKET)));
