import { EventEmitter, once } from 'node:events';
import fsp from 'node:fs/promises';

export async function main() {
  const worker = new EventEmitter();
  const cancel = new AbortController();
  const result = once(worker, 'result', { signal: cancel.signal });
  cancel.abort();
  await fsp.stat('.').catch(() => {});
  worker.emit('result', 'late');
  await result;
}
