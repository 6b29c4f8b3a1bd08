import assert from 'node:assert';
import { pbkdf2Sync } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

export async function main() {
  let ready = false;
  sleep(10)
    .then(() => sleep(10))
    .then(() => (ready = true));
  const waited = sleep(25);
  pbkdf2Sync('password', 'salt', 100_000, 32, 'sha256');
  await waited;
  assert(ready, 'not ready after 25 ms');
}
