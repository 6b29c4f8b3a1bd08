import type { Redis, RedisOptions } from 'ioredis';
import { messageOf, WeftError } from '../../../model/errors.ts';
import { unobserved } from '../../fingerprint/observe.ts';

export const CONNECT_TIMEOUT_MS = 10_000;

/** The optional peers. Nothing else imports them, but for their types. */
export async function loadPeers(): Promise<{ bullmq: typeof import('bullmq'); ioredis: { Redis: typeof Redis } }> {
  try {
    return await unobserved(async () => ({ bullmq: await import('bullmq'), ioredis: await import('ioredis') }));
  } catch (error) {
    throw new WeftError(`--redis needs two more packages: run "npm install bullmq ioredis". ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** BullMQ's check of the version needs INFO, which the usual ACL, -@dangerous, forbids. */
export const QUEUE_OPTIONS = { skipVersionCheck: true };

/** A % that starts no escape shows that the user and password were typed as they are. */
function escapeCredentials(credentials: string): string {
  try {
    decodeURIComponent(credentials);
    return credentials;
  } catch {
    return credentials.replaceAll('%', '%25');
  }
}

/** A mistyped URL is refused, as ioredis would fall back on a default host. */
function parse(url: string): URL {
  const parsed = URL.parse(url.trim().replace(/(?<=:\/\/)[^/?#]*@/, escapeCredentials));
  const isRedis = parsed?.hostname && ['redis:', 'rediss:'].includes(parsed.protocol);
  // After a bare ? or # in a password, what precedes it would pass for the host and the port.
  if (isRedis && /^(\/\d*)?$/.test(parsed.pathname) && !/^[^=]*@|#.*@/.test(parsed.search + parsed.hash)) return parsed;
  throw new WeftError(
    '--redis takes a URL of the form redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS. ' +
      'In a password, write / as %2F, ? as %3F and # as %23.',
  );
}

/** The URL without its password, for messages. */
export function addressOf(url: string): string {
  const { protocol, host, pathname } = parse(url);
  return `${protocol}//${host}${pathname}`;
}

/** Fails at the first refusal, whatever `options` say about later ones. */
export async function connect(url: string, options: RedisOptions): Promise<Redis> {
  const address = addressOf(url);
  const { ioredis } = await loadPeers();
  const redis = new ioredis.Redis(parse(url).href, { ...options, lazyConnect: true });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      // The event has the cause; the rejection says only that the connection is closed.
      redis.on('error', reject);
      redis.connect().then(resolve, reject);
      timer = setTimeout(reject, CONNECT_TIMEOUT_MS, new Error('It does not answer.'));
    });
    return redis;
  } catch (error) {
    redis.disconnect();
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    const escaped = cause?.includes('WRONGPASS') && /%[\da-f]{2}/i.test(url);
    const advice = escaped ? ' A % before two hexadecimal digits is an escape: write a plain % as %25.' : '';
    throw new WeftError(`Cannot connect to Redis at ${address}: ${cause}${advice}`, {
      cause: error,
      code: 'redis-unreachable',
    });
  } finally {
    clearTimeout(timer);
  }
}
