// `Request` and `Response`, by the WHATWG Fetch standard, with the errors of Node 20.20.
import { running } from '../../runtime/running.ts';
import { checkOptions } from '../../runtime/support.ts';
import { Body, sourceOf } from './fetch-body.ts';
import { Headers } from './headers.ts';
import { TOKEN } from './wire.ts';

const NORMALISED = ['DELETE', 'GET', 'HEAD', 'OPTIONS', 'POST', 'PUT'];
export const WITHOUT_BODY: readonly number[] = [101, 204, 205, 304];
export const REDIRECTS: readonly number[] = [301, 302, 303, 307, 308];

/** What a relative URL is resolved against. Only a tab has one. */
export const baseUrl = (): string | undefined => (running().globals.location as { href?: string } | undefined)?.href;

function urlOf(given: unknown): URL {
  try {
    return new URL(String(given), baseUrl());
  } catch (cause) {
    running().loop.alive();
    throw new TypeError(`Failed to parse URL from ${given}`, { cause });
  }
}

function methodOf(given: unknown): string {
  const method = String(given);
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(CONNECT|TRACE|TRACK)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return NORMALISED.includes(method.toUpperCase()) ? method.toUpperCase() : method;
}

export class Request extends Body {
  readonly url: string;
  readonly method: string;
  readonly headers: Headers;
  readonly signal: AbortSignal;
  readonly redirect: string;
  // There is no cache and there are no cookies, so these are only kept.
  readonly cache: string;
  readonly credentials: string;
  readonly mode: string;
  readonly keepalive: boolean;

  constructor(input: unknown, options?: RequestInit | null) {
    super();
    const init = options ?? {};
    checkOptions('fetch', init, [], ['dispatcher', 'integrity', 'referrer']);
    const from = input instanceof Request ? input : undefined;
    const url = urlOf(from?.url ?? input);
    if (url.username || url.password)
      throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
    this.url = url.href;
    this.method = methodOf(init.method ?? from?.method ?? 'GET');
    this.headers = new Headers(init.headers ?? from?.headers);
    this.signal =
      init.signal ?? from?.signal ?? new (running().globals.AbortController as typeof AbortController)().signal;
    this.redirect = init.redirect ?? from?.redirect ?? 'follow';
    this.cache = Reflect.get(init, 'cache') ?? from?.cache ?? 'default';
    this.credentials = init.credentials ?? from?.credentials ?? 'same-origin';
    this.mode = init.mode ?? from?.mode ?? 'cors';
    this.keepalive = init.keepalive ?? from?.keepalive ?? false;
    this._source = sourceOf(init.body, this.headers) ?? from?._source ?? null;
    if (this._source && ['GET', 'HEAD'].includes(this.method))
      throw new TypeError('Request with GET/HEAD method cannot have body.');
    if (!from?._source || from._source !== this._source) return;
    if (from.bodyUsed)
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    from._isUsed = true;
  }

  clone(): Request {
    if (this.bodyUsed) throw new TypeError('unusable');
    const copy = new Request(this);
    this._isUsed = false;
    return copy;
  }

  get [Symbol.toStringTag](): string {
    return 'Request';
  }
}

export class Response extends Body {
  readonly status: number;
  readonly statusText: string;
  readonly headers: Headers;
  readonly url: string = '';
  readonly type: string = 'default';
  readonly redirected: boolean = false;

  constructor(body?: unknown, options?: ResponseInit | null) {
    super();
    const { status = 200, statusText = '', headers } = options ?? {};
    if (!(status >= 200 && status < 600))
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    this.status = Number(status);
    this.statusText = statusText;
    this.headers = new Headers(headers);
    this._source = sourceOf(body, this.headers);
    if (this._source && WITHOUT_BODY.includes(this.status))
      throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  }

  static json(value: unknown, options?: ResponseInit): Response {
    const text = JSON.stringify(value);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const response = new Response(new TextEncoder().encode(text), options);
    if (!response.headers.has('content-type')) response.headers.set('content-type', 'application/json');
    return response;
  }

  static redirect(url: unknown, status = 302): Response {
    if (!REDIRECTS.includes(status)) throw new RangeError(`Invalid status code ${status}`);
    return new Response(null, { status, headers: { location: urlOf(url).href } });
  }

  static error(): Response {
    return Object.assign(new Response(), { status: 0, type: 'error' });
  }

  get ok(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  clone(): Response {
    if (this.bodyUsed) throw new TypeError('Response.clone: Body has already been consumed.');
    // To cancel one of the two must not end the other.
    if (this._source) this._source.cancel = () => {};
    return Object.assign(new Response(), this);
  }

  get [Symbol.toStringTag](): string {
    return 'Response';
  }
}
