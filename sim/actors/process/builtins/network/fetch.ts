// `fetch`, with the headers and errors of Node 20.20. Each request has a connection of its own.
import type { HttpPacket, RequestHead, ResponseHead } from '../../../../devices/connections/packets.ts';
import type { Bytes } from '../../../../devices/device.ts';
import { SimulatedPromise } from '../../runtime/promise.ts';
import { unsupported } from '../../runtime/support.ts';
import { Source } from './fetch-body.ts';
import { REDIRECTS, Request, Response, WITHOUT_BODY } from './fetch-messages.ts';
import { Headers, receivedHeaders } from './headers.ts';
import { Socket } from './socket.ts';
import { headerOf, packetsOf, portOf } from './wire.ts';

const MAX_REDIRECTS = 20;
const DEFAULT_HEADERS = {
  accept: '*/*',
  'accept-language': '*',
  'sec-fetch-mode': 'cors',
  'user-agent': 'node',
  'accept-encoding': 'gzip, deflate',
};

/** One request of a fetch, which makes several if it is redirected. */
interface Hop {
  readonly url: URL;
  readonly method: string;
  readonly headers: Headers;
  readonly body: Bytes | undefined;
  readonly redirects: number;
}

const failed = (cause: unknown): Error => new TypeError('fetch failed', { cause });

function headOf({ url, method, headers, body }: Hop): RequestHead {
  const length = body?.length ?? (['POST', 'PUT', 'PATCH'].includes(method) ? 0 : undefined);
  if (Number(headers.get('content-length') ?? length ?? 0) !== (length ?? 0))
    unsupported(`a body of ${length ?? 0} bytes under a Content-Length of ${headers.get('content-length')}`, 'sends');
  const all = {
    ...DEFAULT_HEADERS,
    connection: method === 'HEAD' ? 'close' : 'keep-alive',
    ...Object.fromEntries(headers),
    host: url.host,
  };
  const fields = Object.entries(length === undefined ? all : { ...all, 'content-length': String(length) });
  return { method, url: url.pathname + url.search, headers: fields.flat() };
}

function redirected(hop: Hop, status: number, location: string): Hop {
  const url = new URL(location, hop.url);
  const headers = new Headers(hop.headers);
  const becomesGet = status === 303 ? !['GET', 'HEAD'].includes(hop.method) : status < 303 && hop.method === 'POST';
  if (becomesGet)
    for (const name of ['encoding', 'language', 'location', 'type', 'length']) headers.delete(`content-${name}`);
  if (url.origin !== hop.url.origin) for (const name of ['authorization', 'cookie']) headers.delete(name);
  return { ...hop, url, headers, redirects: hop.redirects + 1, ...(becomesGet && { method: 'GET', body: undefined }) };
}

function responseOf(
  { url, method, redirects }: Hop,
  { status, reason, headers }: ResponseHead,
  source: Source,
): Response {
  if (headerOf(headers, 'content-encoding')) unsupported('a response with a Content-Encoding', 'fetches');
  return Object.assign(new Response(), {
    status,
    statusText: reason,
    headers: receivedHeaders(headers),
    url: url.href.replace(/#.*/, ''),
    type: 'basic',
    redirected: redirects > 0,
    _source: method === 'HEAD' || WITHOUT_BODY.includes(status) ? null : source,
  });
}

function send(
  hop: Hop,
  request: Request,
  resolve: (response: Response) => void,
  reject: (reason: unknown) => void,
): void {
  const { signal, redirect } = request;
  if (!/^https?:$/.test(hop.url.protocol)) unsupported(`a URL that begins with ${hop.url.protocol}`, 'fetches');
  const packets = packetsOf(headOf(hop), hop.body ?? '', true);
  const socket = new Socket(portOf(hop.url));
  const source = new Source();
  const stop = (beforeHead: unknown, inBody: unknown): void => {
    reject(beforeHead);
    source.fail(inBody);
    socket.conclude();
  };
  const lose = (cause: unknown): void => stop(failed(cause), new TypeError('terminated', { cause }));
  const abort = (): void => {
    source.isAborted = true;
    stop(signal.reason, signal.reason);
  };
  signal.addEventListener('abort', abort, { once: true });
  source.cancel = () => {
    source.add('', true);
    socket.conclude();
  };
  socket.on('error', lose);
  socket.on('end', () =>
    lose(Object.assign(new Error('other side closed'), { name: 'SocketError', code: 'UND_ERR_SOCKET' })),
  );
  socket.receive = (packet) => {
    const { head, data, isLast } = packet as HttpPacket<ResponseHead>;
    if (isLast) socket.release();
    source.add(data, isLast);
    if (!head) return;
    const location = REDIRECTS.includes(head.status) && redirect !== 'manual' && headerOf(head.headers, 'location');
    if (!location) return resolve(responseOf(hop, head, source));
    socket.conclude();
    signal.removeEventListener('abort', abort);
    if (redirect === 'error') reject(failed(new Error('unexpected redirect')));
    else if (hop.redirects === MAX_REDIRECTS) reject(failed(new Error('redirect count exceeded')));
    else send(redirected(hop, head.status, location), request, resolve, reject);
  };
  for (const packet of packets) socket.transmit(packet);
}

export const fetch = (input: unknown, options?: RequestInit): Promise<Response> =>
  new SimulatedPromise((resolve, reject) => {
    const request = new Request(input, options);
    const { url, method, headers, signal, _source } = request;
    signal.throwIfAborted();
    send(
      { url: new URL(url), method, headers, body: _source?.chunks.join(''), redirects: 0 },
      request,
      resolve,
      reject,
    );
  });
