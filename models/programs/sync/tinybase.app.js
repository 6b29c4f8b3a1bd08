import { createMergeableStore } from 'tinybase';
import { createWsSynchronizer } from 'tinybase/synchronizers/synchronizer-ws-client';
import { createWsServer } from 'tinybase/synchronizers/synchronizer-ws-server';
import WebSocket, { WebSocketServer } from 'ws';

export { verify } from './agree.js';

export const serve = () => void createWsServer(new WebSocketServer({ port: 1234 }));

// TinyBase leaves reconnecting to its user.
function connect(store, reconnects = true) {
  const socket = new (globalThis.WebSocket ?? WebSocket)('ws://sync.test:1234/notes');
  const started = createWsSynchronizer(store, socket).then(
    (synchronizer) => synchronizer.startSync(),
    () => {},
  );
  if (reconnects)
    socket.onclose = () => started.then((old) => old?.destroy()).then(() => setTimeout(connect, 1000, store));
}

export async function edit({ id, idle, params }) {
  const store = createMergeableStore(id).setValue(id, true);
  connect(store, params.reconnects);
  await idle();
  return store.getValueIds();
}
