import type { Redis } from 'ioredis';

const ANNOUNCE_MILLISECONDS = 1000;
const MISSED_ANNOUNCEMENTS = 4;

// BullMQ finds its workers with CLIENT LIST, which an ACL may well forbid. This key lies among the queue's own.
const keyOf = (queue: string): string => `bull:${queue}:weft-worker`;

/** Tells clients that these queues are served, or workers that these parts are wanted, until the returned function is called or the process ends. */
export async function announce(redis: Redis, queues: readonly string[]): Promise<() => void> {
  const renew = (): Promise<unknown> =>
    Promise.all(queues.map((queue) => redis.set(keyOf(queue), '', 'PX', MISSED_ANNOUNCEMENTS * ANNOUNCE_MILLISECONDS)));
  await renew();
  // While Redis is away, commands would pile up.
  const timer = setInterval(() => redis.status === 'ready' && renew().catch(() => {}), ANNOUNCE_MILLISECONDS);
  return () => clearInterval(timer);
}

/** Ends an announcement at once, and not when it lapses. */
export async function forget(redis: Redis, queue: string, fallSilent: () => void): Promise<void> {
  fallSilent();
  await redis.del(keyOf(queue));
}

export async function isServed(redis: Redis, queue: string): Promise<boolean> {
  return (await redis.exists(keyOf(queue))) === 1;
}
