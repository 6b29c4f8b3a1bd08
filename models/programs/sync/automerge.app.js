import * as Automerge from '@automerge/automerge';
import { Repo } from '@automerge/automerge-repo';
import { WebSocketClientAdapter, WebSocketServerAdapter } from '@automerge/automerge-repo-network-websocket';
import { WebSocketServer } from 'ws';

export { verify } from './agree.js';

export function serve() {
  new Repo({ peerId: 'server', network: [new WebSocketServerAdapter(new WebSocketServer({ port: 1234 }))] });
}

export async function edit({ id, idle, params }) {
  const adapter = new WebSocketClientAdapter('ws://sync.test:1234');
  // The adapter throws most errors of its socket, although it would connect again after them.
  if (params.ignoresErrors) adapter.onError = () => {};
  const repo = new Repo({ peerId: id, network: [adapter] });
  const handle = repo.import(Automerge.save(Automerge.from({ [id]: true })), { docId: '4NMNnkMhL8jXrdJ9jamS58PAVdXu' });
  await idle();
  return Object.keys(handle.doc());
}
