// Usage: tsx test/bench/conform.ts. How the time to follow a log grows with its length.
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

// Each line copies the whole list, so the model's own work grows with the square of the log.
const appender = setup({}).createMachine({
  context: { ops: [] as { at: number }[] },
  on: { append: { actions: assign({ ops: ({ context }) => [...context.ops, { at: context.ops.length }] }) } },
});

const growing = defineModel({
  name: 'growing',
  system: () => ({ actors: { log: actor(appender, { choices: { append: {} } }) } }),
  properties: [always('starts-at-0', (state) => (state.one(appender).context.ops[0]?.at ?? 0) === 0)],
});

const appends = (lines: number): string[] => Array(lines).fill('{"do": "append"}\n');

const ROWS = [
  { name: 'A new state at each line', model, logOf, lines: 10_000, hidden: ['flush'] },
  { name: 'A list that grows', model: growing, logOf: appends, lines: 300, hidden: [] },
];

async function cpuSeconds(row: (typeof ROWS)[number], lines: number): Promise<number> {
  const start = process.cpuUsage();
  const { verdict, reason } = await conform(configure(row.model), row.logOf(lines), 'log', { hidden: row.hidden });
  if (verdict !== 'holds') throw new Error(reason);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

for (const row of ROWS) {
  await cpuSeconds(row, row.lines);
  const [short, long] = [await cpuSeconds(row, row.lines), await cpuSeconds(row, 10 * row.lines)];
  const peak = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    `${row.name}: ${row.lines} lines take ${short.toFixed(2)} s, and ten times as many ${long.toFixed(2)} s, ` +
      `${(long / short).toFixed(1)} times as long. Peak memory so far: ${peak} MB.`,
  );
}
