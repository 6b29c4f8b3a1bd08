import type { Redis, RedisOptions } from 'ioredis';
import { messageOf, WeftError } from '../../../model/errors.ts';

export const CONNECT_TIMEOUT_MS = 10_000;

/** The optional peers. Nothing else imports them, but for their types. */
export async function loadPeers(): Promise<{ bullmq: typeof import('bullmq'); ioredis: { Redis: typeof Redis } }> {
  try {
    return { bullmq: await import('bullmq'), ioredis: await import('ioredis') };
  } catch (error) {
    throw new WeftError(`--redis needs two more packages: run "npm install bullmq ioredis". ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** The URL without its password, for messages. A mistyped URL is refused, as ioredis would fall back on a default host. */
export function addressOf(url: string): string {
  const parsed = URL.parse(url.trim());
  if (!parsed?.hostname || !['redis:', 'rediss:'].includes(parsed.protocol) || !/^(\/\d*)?$/.test(parsed.pathname)) {
    throw new WeftError(
      '--redis takes a URL of the form redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS.',
    );
  }
  return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
}

/** Fails at the first refusal, whatever `options` say about later ones. */
export async function connect(url: string, options: RedisOptions): Promise<Redis> {
  const address = addressOf(url);
  const { ioredis } = await loadPeers();
  const redis = new ioredis.Redis(new URL(url.trim()).href, { ...options, lazyConnect: true });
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
    throw new WeftError(`Cannot connect to Redis at ${address}: ${cause}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}
