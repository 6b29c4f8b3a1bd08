// BroadcastChannel and MessageChannel, as a tab has them (the HTML standard) or with what Node 20 adds: `ref` and `unref`,
// and a port's `on` and `close` event. Each message is heard in a step of its own.
import { type Clone, valueOfClone, wordClone } from '../../../devices/origin/clones.ts';
import type { Waiting } from '../runtime/port.ts';
import { type Callable, nodeError } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { complete, shapeFrom, unsupported } from '../runtime/support.ts';
import { declare, fire, handlerProperties, hasListener, LISTENERS_CHANGED, Target } from './events.ts';
import { Inbox, numbering, perInstance, textOfClone } from './link.ts';

export const TAB_ORIGIN = 'https://app.test';

type Broadcast = { readonly id: number; readonly clone: Clone };

const nextChannel = numbering();
const nextPort = numbering();
/** A tab hears all its channels in one order. In Node each has a queue of its own. */
const tabInbox = perInstance(() => new Inbox<Broadcast>('broadcast'));

export class MessageEvent extends Event {
  declare readonly data: unknown;

  constructor(type: string, init: MessageEventInit = {}) {
    super(type, init);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = init;
    Object.assign(this, { data, origin, lastEventId, source, ports });
  }
}

/** Unlike the constructor's default, a message may be undefined. */
const messageOf = (clone: Clone, origin = ''): MessageEvent =>
  Object.assign(new MessageEvent('message', { origin }), { data: valueOfClone(clone) });

function required(given: readonly unknown[], name: string): unknown {
  if (given.length === 0) throw nodeError(TypeError, 'ERR_MISSING_ARGS', `The "${name}" argument must be specified`);
  return given[0];
}

/** A method that only Node's objects have. Packages look for it. */
const inNode = (method: Callable): PropertyDescriptor => ({
  configurable: true,
  get: () => (running()?.launch.isTab ? undefined : method),
  set(this: object, value: unknown) {
    Object.defineProperty(this, method.name, { value, writable: true, configurable: true });
  },
});

function addInNode(prototype: object, methods: Record<string, Callable>): void {
  for (const [name, method] of Object.entries(methods)) Object.defineProperty(prototype, name, inNode(method));
}

export class BroadcastChannel extends Target {
  readonly name: string;
  readonly #id = nextChannel();
  readonly #inbox: Inbox<Broadcast>;
  #isClosed = false;

  static {
    declare(BroadcastChannel, 'message messageerror');
    const referenced = (channel: BroadcastChannel, is: boolean): BroadcastChannel => {
      if (channel.#inbox.waiting) channel.#inbox.waiting.referenced = is;
      return channel;
    };
    addInNode(BroadcastChannel.prototype, {
      ref(this: BroadcastChannel) {
        return referenced(this, true);
      },
      unref(this: BroadcastChannel) {
        return referenced(this, false);
      },
    });
  }

  constructor(...given: unknown[]) {
    super();
    const { isTab } = running().launch;
    this.name = `${required(given, 'name')}`;
    this.#inbox = isTab ? tabInbox() : new Inbox(`broadcast ${this.#id}`);
    this.#inbox.add(this.#id, ({ clone }) => fire(messageOf(clone, isTab ? TAB_ORIGIN : ''), this));
    this.#inbox.tell({ call: 'joinChannel', id: this.#id, name: this.name, channel: this.#inbox.channel });
  }

  postMessage(...given: unknown[]): void {
    const message = required(given, 'message');
    if (this.#isClosed) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    this.#inbox.tell({
      call: 'broadcast',
      id: this.#id,
      name: this.name,
      clone: textOfClone(structuredClone(message)),
    });
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#inbox.remove(this.#id);
    // Nobody can tell when it leaves, as it hears nothing more.
    running().port.tell({ call: 'leaveChannel', id: this.#id, name: this.name, channel: this.#inbox.channel });
  }
}

let entangle: (first: MessagePort, second: MessagePort) => void;

/** Both ports of a channel stay in their process, so a message is a task that the process queues for itself. */
export class MessagePort extends Target {
  readonly #channel = `port ${nextPort()}`;
  readonly #waiting: Waiting = running().port.listen<Clone | null>(this.#channel, (clone) => this.#hear(clone));
  /** The messages that wait for it to start. */
  #held: Clone[] | undefined = [];
  #other: MessagePort | undefined;
  #isHeard = false;
  readonly #emitterListeners: Map<Callable, EventListener> = new Map();

  static {
    entangle = (first, second) => {
      [first.#other, second.#other] = [second, first];
      first.#waiting.referenced = second.#waiting.referenced = false;
    };
    declare(MessagePort, 'messageerror');
    Object.defineProperties(
      MessagePort.prototype,
      handlerProperties<MessagePort>('message', (port) => port.start()),
    );
    const adding = (once: boolean) =>
      function (this: MessagePort, type: string, listener: Callable): MessagePort {
        const adapted =
          this.#emitterListeners.get(listener) ?? ((event) => listener.call(this, (event as MessageEvent).data));
        this.#emitterListeners.set(listener, adapted);
        this.addEventListener(type, adapted, { once });
        return this;
      };
    function off(this: MessagePort, type: string, listener: Callable): MessagePort {
      this.removeEventListener(type, this.#emitterListeners.get(listener) ?? null);
      return this;
    }
    addInNode(MessagePort.prototype, {
      on: adding(false),
      addListener: adding(false),
      once: adding(true),
      off,
      removeListener: off,
      ref(this: MessagePort) {
        this.#waiting.referenced = true;
      },
      unref(this: MessagePort) {
        this.#waiting.referenced = false;
      },
      hasRef(this: MessagePort) {
        return this.#waiting.referenced;
      },
    });
    const others = 'emit() eventNames() listenerCount() removeAllListeners() setMaxListeners() getMaxListeners()';
    complete('MessagePort', MessagePort.prototype, shapeFrom(others));
  }

  postMessage(...given: [message?: unknown, transfer?: Transferable[] | StructuredSerializeOptions]): void {
    const transfer = [...((Array.isArray(given[1]) ? given[1] : given[1]?.transfer) ?? [])];
    if (transfer.some((one) => !(one instanceof ArrayBuffer)))
      unsupported('the transfer of anything but an ArrayBuffer');
    const clone = textOfClone(structuredClone(required(given, 'message'), { transfer }));
    if (this.#other) this.#other.#receive(clone);
  }

  start(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const clone of held) this.#receive(clone);
  }

  close(): void {
    const other = this.#other;
    this.#other = undefined;
    if (other) other.#other = undefined;
    if (running().launch.isTab) running().port.cancel(this.#waiting);
    else if (other) for (const port of [this, other]) port.#queue(null, 'hears that its port is closed');
  }

  /** A listener for messages keeps the process alive. In Node it also starts the port. */
  override [LISTENERS_CHANGED] = (): void => {
    if (this.#isHeard === hasListener(this, 'message')) return;
    this.#isHeard = this.#waiting.referenced = !this.#isHeard;
    if (running().launch.isTab) return;
    if (this.#isHeard) this.start();
    else this.#held ??= [];
  };

  #receive(clone: Clone): void {
    if (this.#held) this.#held.push(clone);
    else this.#queue(clone, `hears ${wordClone(clone)} on a port`);
  }

  /** Null is the close, which Node waits for. */
  #queue(value: Clone | null, says: string): void {
    this.#waiting.referenced ||= value === null;
    running().port.tell({ call: 'queueTask', channel: this.#channel, value, says }, this.#waiting);
  }

  #hear(clone: Clone | null): void {
    if (clone === null) running().port.cancel(this.#waiting);
    if (clone !== null && this.#held) this.#held.push(clone);
    else fire(clone === null ? new Event('close') : messageOf(clone), this);
  }
}

export class MessageChannel {
  readonly port1: MessagePort = new MessagePort();
  readonly port2: MessagePort = new MessagePort();

  constructor() {
    entangle(this.port1, this.port2);
  }
}
