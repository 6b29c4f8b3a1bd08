// The entry of a pool's thread. It observes before it imports, so that its fingerprint has the engine too.
import { observe } from '../fingerprint/observe.ts';

observe();

export default (await import('./serve.ts')).serve;
