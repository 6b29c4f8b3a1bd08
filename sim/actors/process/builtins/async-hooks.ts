// What express's body parsers need of `node:async_hooks`. Hooks and AsyncLocalStorage are refused, so no code can tell one
// scope from another, and to run a function in a resource's scope is only to call it.
import type { Callable } from '../runtime/realm.ts';

export class AsyncResource {
  runInAsyncScope(run: Callable, self?: unknown, ...values: unknown[]): unknown {
    return Reflect.apply(run, self, values);
  }
}
