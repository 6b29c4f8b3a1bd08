// Gets the viewer to a browser, from a server on loopback (this file) or as one HTML file (html.ts). The page is built
// once. The user's scenarios and models are handed to it as a `Host` (host.ts), with each model bundled by esbuild.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, WeftError } from '../../model/errors.ts';
import type { Build, HostNews } from './host.ts';
import { viewerPage, withHost } from './page.ts';
import { ServedFiles } from './served-files.ts';

const LOOPBACK = '127.0.0.1';
// Any port, as a tunnel may forward from another.
const LOCAL_HOST_HEADER = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export interface Viewer {
  readonly url: string;
  close(): Promise<void>;
}

function answer(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, {
    'content-type': `${type}; charset=utf-8`,
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'same-origin',
  });
  response.end(body);
}

/** Serves the viewer with these scenarios and models. No request ever names a file. Port 0 takes a free one. */
export async function serveViewer(paths: readonly string[], port = 0): Promise<Viewer> {
  // Random, so that a page cannot take another server's revision for this one's.
  let revision = randomUUID();
  const served = new ServedFiles(() => {
    revision = randomUUID();
  });
  let page = '';

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // A page of another site can point its own name at loopback, but its requests then carry that name.
    if (!LOCAL_HOST_HEADER.test(request.headers.host ?? '')) {
      return answer(response, 403, 'text/plain', 'The viewer answers only at localhost.');
    }
    const { pathname, searchParams } = new URL(request.url ?? '/', `http://${LOOPBACK}`);
    if (pathname === '/') return answer(response, 200, 'text/html', withHost(page, served.host));
    const json = (body: Build | HostNews): void => answer(response, 200, 'application/json', JSON.stringify(body));
    // A model that does not build is an answer, not a failed request.
    if (pathname === '/model') return json(await served.build(searchParams.get('key') ?? ''));
    if (pathname !== '/changes') return answer(response, 404, 'text/plain', 'Not found.');
    json({ revision, host: searchParams.get('since') === revision ? undefined : served.host });
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error) => answer(response, 400, 'text/plain', messageOf(error)));
  });
  const close = async (): Promise<void> => {
    server.close();
    server.closeAllConnections();
    await served.close();
  };
  try {
    await served.follow(paths);
    page = await viewerPage();
    await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'it is in use' : error.message;
      throw new WeftError(`Cannot serve on port ${port}: ${cause}. Name another with --port, or leave it out.`);
    });
  } catch (error) {
    await close();
    throw error;
  }
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, close };
}
