// Node's other sources of chance and time. An ES import of one cannot be swapped for a single call, so the spies stay.
type Builtin = (...values: unknown[]) => unknown;

/**
 * A library may draw an id that the model then overwrites. So only the model's own calls count, and a
 * library's are left to the second run of each transition.
 */
function calledByModel(spy: Builtin): boolean {
  const trace = { stack: '' };
  Error.captureStackTrace(trace, spy);
  return !/node_modules|\bnode:/.test(trace.stack.split('\n')[1] ?? '');
}

/** From now on, `notice` hears of each call that a model's own file makes while `armed()`. */
export function watchEntropy(armed: () => boolean, notice: (source: string) => void): void {
  if (typeof process === 'undefined' || !process.getBuiltinModule) return;
  const holders: [string, object, string[]][] = [
    ['crypto', process.getBuiltinModule('node:crypto'), ['randomInt', 'randomBytes', 'randomFillSync', 'randomUUID']],
    ['crypto', Object.getPrototypeOf(crypto), ['getRandomValues', 'randomUUID']],
    ['process.hrtime', process.hrtime, ['bigint']],
    ['process', process, ['hrtime', 'uptime']],
  ];
  for (const [holderName, holder, names] of holders) {
    for (const name of names) {
      const apply = (real: Builtin, self: unknown, values: unknown[]): unknown => {
        if (armed() && calledByModel(apply as Builtin)) notice(`${holderName}.${name}()`);
        return Reflect.apply(real, self, values);
      };
      Reflect.set(holder, name, new Proxy(Reflect.get(holder, name), { apply }));
    }
  }
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
}
