// Usage: tsx test/bench/conform.ts. How the time to follow a log grows with its length, when every line is a new state.
import { assign, emit, setup } from 'xstate';
import { actor, always, defineModel, each, send } from '../../sim/api.ts';
import { conform } from '../../sim/check/conform.ts';
import { configure } from '../../sim/model/configure.ts';

const writer = setup({}).createMachine({
  context: { count: 0 },
  on: {
    write: {
      actions: [
        assign({ count: ({ context }) => context.count + 1 }),
        emit(({ context }) => send('store', { type: 'put', count: context.count })),
      ],
    },
  },
});

const store = setup({}).createMachine({
  context: { count: 0, flushed: 0 },
  on: {
    put: { actions: assign({ count: ({ event }) => event.count }) },
    flush: { actions: assign({ flushed: ({ context }) => context.count }) },
    commit: { guard: ({ context }) => context.flushed === context.count },
  },
});

const isBehind = each(store, ({ context }) => context.flushed <= context.count);
const model = defineModel({
  name: 'store',
  system: () => ({
    actors: {
      writer: actor(writer, { choices: { write: {} } }),
      store: actor(store, { choices: { flush: {}, commit: {} } }),
    },
  }),
  properties: [always('flushes-what-it-has', isBehind)],
});

function* logOf(lines: number): Generator<string> {
  const round = [{ do: 'write' }, { do: 'deliver', with: { message: 'put' } }, { do: 'commit' }];
  for (let line = 0; line < lines; line++) yield `${JSON.stringify(round[line % round.length])}\n`;
}

async function cpuSeconds(lines: number): Promise<number> {
  const start = process.cpuUsage();
  const { verdict, reason } = await conform(configure(model), logOf(lines), 'log', { hidden: ['flush'] });
  if (verdict !== 'holds') throw new Error(reason);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

await cpuSeconds(10_000);
const [short, long] = [await cpuSeconds(10_000), await cpuSeconds(100_000)];
console.log(
  `10,000 lines: ${short.toFixed(1)} s. 100,000: ${long.toFixed(1)} s, ${(long / short).toFixed(1)} times as long.`,
);
