import { tracingChannel } from 'node:diagnostics_channel';
import { expect, test } from 'vitest';
import { outcomes } from '../harness.ts';

const look = (tracing) =>
  ['start', 'end', 'asyncStart', 'asyncEnd', 'error'].map((event) => [tracing[event].name, tracing[event].hasSubscribers]);

test("a tracing channel has Node's five channels, and to subscribe to one is refused", async () => {
  const made = "import { tracingChannel } from 'node:diagnostics_channel'; const tracing = tracingChannel('a');";
  expect(await outcomes(`${made} export const main = () => (${look})(tracing);`)).toEqual([look(tracingChannel('a'))]);
  await expect(outcomes(`${made} export const main = () => tracing.start.subscribe(() => {});`)).rejects.toThrow(
    'channel.subscribe',
  );
});
