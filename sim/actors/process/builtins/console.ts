// `console`. What a program logs is kept, and shown with the step in which it was logged.
import type { Exports } from '../runtime/bundle.ts';
import type { Callable, Realm } from '../runtime/realm.ts';

export function consoleModule(realm: Realm): Exports {
  const { port, life } = realm;
  const counts = new Map<string, number>();
  const startTimes = new Map<string, number>();
  let indent = '';

  const writer =
    (stream: 'stdout' | 'stderr') =>
    (...values: unknown[]): void => {
      const text = `${(realm.require('util').format as Callable)(...values)}`.replace(/^/gm, indent);
      // A program that has taken hold of the stream may have replaced its `write`, which Node's console calls.
      const held = life.process && Object.getOwnPropertyDescriptor(life.process, stream)?.value;
      if (held) held.write(`${text}\n`);
      else port.log(text);
    };
  const [log, error] = [writer('stdout'), writer('stderr')];
  function group(...values: unknown[]): void {
    if (values.length > 0) log(...values);
    indent += '  ';
  }
  function timeLog(label: unknown = 'default', ...values: unknown[]): void {
    const start = startTimes.get(`${label}`);
    if (start !== undefined) log('%s: %dms', label, port.now() - start, ...values);
  }
  // Without an inspector, these do nothing in Node either.
  const forInspector = ['clear', 'profile', 'profileEnd', 'timeStamp'].map((name) => [name, () => {}]);

  return {
    ...Object.fromEntries(forInspector),
    log,
    info: log,
    debug: log,
    dirxml: log,
    dir: (value: unknown) => log('%O', value),
    table: (rows: unknown) => log(rows),
    error,
    warn: error,
    trace: (...values: unknown[]) => error('Trace:', ...values),
    assert(condition: unknown, ...values: unknown[]): void {
      if (!condition)
        error(values.length > 0 ? `Assertion failed: ${values[0]}` : 'Assertion failed', ...values.slice(1));
    },
    group,
    groupCollapsed: group,
    groupEnd(): void {
      indent = indent.slice(2);
    },
    count(label: unknown = 'default'): void {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      log(`${label}: ${count}`);
    },
    countReset: (label: unknown = 'default') => void counts.delete(`${label}`),
    time(label: unknown = 'default'): void {
      if (!startTimes.has(`${label}`)) startTimes.set(`${label}`, port.now());
    },
    timeLog,
    timeEnd(label: unknown = 'default'): void {
      timeLog(label);
      startTimes.delete(`${label}`);
    },
  };
}
