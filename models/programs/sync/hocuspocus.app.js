import { HocuspocusProvider } from '@hocuspocus/provider';
import { Server } from '@hocuspocus/server';
import WebSocket from 'ws';

export { verify } from './agree.js';

export const serve = () => new Server({ port: 1234, quiet: true }).listen().then(() => {});

export async function edit({ id, idle }) {
  globalThis.WebSocket ??= WebSocket;
  const { document } = new HocuspocusProvider({ url: 'ws://sync.test:1234', name: 'notes' });
  document.getMap().set(id, true);
  await idle();
  return [...document.getMap().keys()];
}
