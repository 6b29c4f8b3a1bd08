import { tracingChannel } from 'node:diagnostics_channel';
import { expect, test } from 'vitest';
import { outcomes } from '../harness.ts';

const look = (tracing) =>
  ['start', 'end', 'asyncStart', 'asyncEnd', 'error'].map((event) => [
    tracing[event].name,
    tracing[event].hasSubscribers,
  ]);

test("a tracing channel has Node's five channels, and to subscribe to one is refused", async () => {
  const made = "import { tracingChannel } from 'node:diagnostics_channel'; const tracing = tracingChannel('a');";
  expect(await outcomes(`${made} export const main = () => (${look})(tracing);`)).toEqual([look(tracingChannel('a'))]);
  await expect(outcomes(`${made} export const main = () => tracing.start.subscribe(() => {});`)).rejects.toThrow(
    'channel.subscribe',
  );
});

test('an AsyncResource runs a function, and what could tell its scope is refused', async () => {
  const source = (body) => `import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
    const resource = new AsyncResource('a');
    export const main = () => ${body};`;
  expect(await outcomes(source('resource.runInAsyncScope(function (n) { return this.n + n; }, { n: 1 }, 2)'))).toEqual([
    3,
  ]);
  await expect(outcomes(source('resource.asyncId()'))).rejects.toThrow('asyncId, which Weft does not simulate');
  await expect(outcomes(source('new AsyncLocalStorage()'))).rejects.toThrow('AsyncLocalStorage, which Weft does not');
});
