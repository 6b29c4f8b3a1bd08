// How a WebSocket of ws offers its events in the browser's way too: by `addEventListener`, and as `onmessage` and the like.
import type { Callable } from '../../runtime/realm.ts';
import { Emitter } from './socket.ts';

type Handler = Callable | { handleEvent: Callable };

/** For each of the emitter's listeners that stands for a handler. */
const wrapped = new WeakMap<object, { readonly handler: Handler; readonly isAttribute: boolean }>();

export const SOCKET_EVENTS: readonly string[] = ['open', 'error', 'close', 'message'];

/** The fields of the event object, from the arguments that the emitter's listeners get. */
export function fieldsOf(socket: WebSocketEvents, type: string, [first, second]: unknown[]): object {
  if (type === 'message') return { data: second ? first : String(first) };
  if (type === 'close') return { code: first, reason: String(second), wasClean: socket._wasClean };
  return type === 'error' ? { error: first, message: (first as Error).message } : {};
}

function add(socket: WebSocketEvents, type: string, handler: Handler, isAttribute: boolean, once?: boolean): void {
  const listener = (...values: unknown[]): void => {
    const event = { type, target: socket, ...fieldsOf(socket, type, values) };
    if (typeof handler === 'function') handler.call(socket, event);
    else handler.handleEvent(event);
  };
  wrapped.set(listener, { handler, isAttribute });
  socket[once ? 'once' : 'on'](type, listener);
}

/** Without a handler, the listener that stands for the attribute. */
const find = (socket: WebSocketEvents, type: string, handler?: Handler): Callable | undefined =>
  (socket.listeners(type) as Callable[]).find((listener) => {
    const known = wrapped.get(listener);
    return handler ? known?.handler === handler && !known.isAttribute : known?.isAttribute;
  });

export abstract class WebSocketEvents extends Emitter {
  abstract readonly _wasClean: boolean;

  addEventListener(type: string, handler: Handler, options?: { once?: boolean }): void {
    if (SOCKET_EVENTS.includes(type) && !find(this, type, handler)) add(this, type, handler, false, options?.once);
  }

  removeEventListener(type: string, handler: Handler): void {
    const listener = handler && find(this, type, handler);
    if (listener) this.off(type, listener);
  }
}

for (const type of SOCKET_EVENTS) {
  Object.defineProperty(WebSocketEvents.prototype, `on${type}`, {
    get(this: WebSocketEvents) {
      return wrapped.get(find(this, type) ?? {})?.handler ?? null;
    },
    set(this: WebSocketEvents, handler: unknown) {
      const earlier = find(this, type);
      if (earlier) this.off(type, earlier);
      if (typeof handler === 'function') add(this, type, handler as Callable, true);
    },
  });
}
