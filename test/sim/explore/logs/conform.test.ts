import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, defineModel, each, replay, schedules, start } from '../../../../sim/api.ts';
import { conform } from '../../../../sim/check/conform.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { edited, fromLog, REJOIN, textOf } from '../../../cases/users/sync.ts';

const sync = await edited();
const LOG = textOf('sync-log.jsonl');
const jsonl = (lines) => lines.map((line) => JSON.stringify(line)).join('\n');
const checking = (model, log, { params, ...options } = {}) =>
  conform(configure(model, { params, only: options.only }), [Array.isArray(log) ? jsonl(log) : log], 'log', options);

describe("a system's own log", () => {
  const model = { ...sync, fromLog };

  test.each(['trim', 'Server.TRIM'])('fits with %s hidden', async (kind) => {
    expect(await checking(model, LOG, { hidden: [kind] })).toMatchObject({ verdict: 'holds', lines: 8 });
  });

  test('fails without, with the line, what was possible, and the run up to there', async () => {
    const { verdict, line, enabled, counterexample } = await checking(model, LOG);
    expect([verdict, line.number, counterexample.steps.length]).toEqual(['violated', 8, 7]);
    expect(enabled[0]).toMatchObject({ actor: 'A', do: 'deliver', with: { message: { type: 'ops' } } });
    expect((await replay(sync, counterexample)).ok).toBe(true);
  });

  test('may leave out one type of message', async () => {
    const log = LOG.replace(/.*"ack".*\n/, '');
    expect((await checking(model, log, { hidden: ['trim', 'deliver:ack'] })).verdict).toBe('holds');
    expect((await checking(model, log, { hidden: ['trim', 'deliver:bye'] })).verdict).toBe('violated');
  });

  test('reads the same as people save it, in pieces of any size', async () => {
    const saved = `\uFEFF// run 7\r\n\r\n${LOG.replaceAll('}\n', '},\r\n \r\n')}`;
    const { line } = await conform(configure(model), [...saved], 'log');
    expect(line.number).toBe(17);
  });

  test.each([
    [sync, LOG, /^log:1: Unknown key "ts".*fromLog\(\)/],
    [sync, '\n\n', /^log: The log is empty/],
    [sync, '\n{"actor": "A" "do": "join"}', /^log:2:15: Expected ","/],
    [sync, '{"actor": "A", "do": "join", "veiw": 1}', /Did you mean "view"/],
    [sync, '{}', /Expected a step/],
    [sync, '[\n]', /JSON Lines/],
    [{ ...sync, fromLog: () => [] }, LOG, /sets every line aside/],
    [{ ...sync, fromLog: () => undefined }, LOG, /To skip a line/],
    [{ ...sync, fromLog: (line) => ({ actor: line.nod, do: line.event }) }, LOG, /^log:1: In what fromLog\(\) returns/],
    [{ ...sync, fromLog: (line) => line.a.b }, LOG, /^log:1: The fromLog\(\) of model sync/],
  ])('is refused if it would check nothing: %#', async (refusing, log, message) => {
    await expect(checking(refusing, log)).rejects.toThrow(message);
  });

  test('cannot hide an unknown step, or judge liveness', async () => {
    await expect(checking(model, LOG, { hidden: ['trimm'] })).rejects.toThrow('Did you mean "trim"?');
    await expect(checking(model, LOG, { only: ['catches-up'] })).rejects.toThrow('no "always" property');
  });
});

describe('a property', () => {
  const { params, steps } = REJOIN;
  const vague = steps.filter((step) => step.do !== 'trim').map((step) => ({ ...step, with: { ...step.with } }));
  vague.at(-1).with.message = 'ops';

  test.each([false, true])('that the log breaks is reported at its line, with anyRun %s', async (anyRun) => {
    const report = await checking(sync, [...steps, { actor: 'A', do: 'join' }], { params, anyRun });
    expect(report).toMatchObject({ verdict: 'violated', reason: 'The log violates convergence at line 18.' });
    expect((await replay(sync, report.counterexample)).ok).toBe(true);
  });

  test('that only some fitting runs break fails, unless any run will do', async () => {
    const options = { params, hidden: ['trim'] };
    expect((await checking(sync, vague, options)).reason).toMatch(/convergence at line 16. Others that fit/);
    expect((await checking(sync, vague, { ...options, anyRun: true })).verdict).toBe('holds');
  });

  test('that a run breaks does not count once that run no longer fits', async () => {
    const log = [...vague, { view: { B: { context: { version: 3 } } } }];
    expect((await checking(sync, log, { params, hidden: ['trim'] })).verdict).toBe('holds');
  });
});

const journal = createMachine({
  id: 'journal',
  context: { head: 0, flushed: 0 },
  on: {
    append: { actions: assign({ head: ({ context, event }) => context.head + event.size }) },
    flush: { actions: assign({ flushed: ({ context }) => context.head }) },
  },
});
const append = { options: () => [{ size: 1 }], allows: (_, { size }) => size !== 0 };
const journaling = defineModel({
  name: 'journal',
  system: () => ({ actors: { J: actor(journal, { choices: { append, flush: {} } }) } }),
  properties: [
    always(
      'ordered',
      each(journal, ({ context }) => context.flushed <= context.head),
    ),
  ],
  view: (state) => state.actor('J').context,
});
const appends = (length) => Array(length).fill({ do: 'append' });

test('the view must have the values that a line gives', async () => {
  const log = (head) => [{ do: 'append' }, { do: 'append', with: { size: 40 }, view: { head } }];
  expect(await checking(journaling, log(41))).toMatchObject({ verdict: 'holds', viewLines: 1 });
  expect((await checking(journaling, log(40))).reason).toMatch(/line 2. Expected view.head to be 40, but it is 41/);
  expect((await checking(journaling, [{ view: { haed: 0 } }])).verdict).toBe('violated');
});

describe('nothing that a line says goes unchecked', () => {
  const store = createMachine({
    context: { data: {} },
    on: { put: { actions: assign({ data: ({ context, event }) => ({ ...context.data, [event.key]: event.value }) }) } },
  });
  const options = () => [{ key: 'a', value: { n: 1 } }];
  const kv = defineModel({
    name: 'kv',
    system: () => ({ actors: { kv: actor(store, { choices: { put: { options } } }) } }),
    properties: [],
    view: (state) => ({ ...state.actor('kv').context, all: [state.actor('kv').context.data] }),
  });
  const put = { actor: 'kv', do: 'put' };

  test.each([
    [[{ view: { data: {}, all: [{}] } }], 'holds'],
    [[{ ...put, with: {} }], 'holds'],
    [[put, { view: { data: { a: { n: 1 } } } }], 'holds'],
    [[put, { view: { data: {} } }], 'violated'],
    [[put, { view: { data: { a: {} } } }], 'violated'],
    [[put, { view: { all: [{}] } }], 'violated'],
    [[{ ...put, view: {} }], 'violated'],
    [[{ ...put, with: { value: {} } }], 'violated'],
  ])('an empty object pins an empty object: %j is %s', async (log, verdict) => {
    expect((await checking(kv, log)).verdict).toBe(verdict);
  });

  test('so it does in the final view of a scenario', async () => {
    const ending = (steps, final) => replay(kv, { model: 'kv', steps, expect: { final } });
    expect((await ending([], { data: {} })).ok).toBe(true);
    expect((await ending([put], { data: {} })).problem).toBe('Expected final.data to be {}, but it is {"a":{"n":1}}.');
    expect((await ending([put], { data: { b: undefined } })).ok).toBe(false);
  });

  test.each([
    [{ ...put, do: undefined }, 'do'],
    [{ ...put, view: undefined }, 'view'],
    [{ ...put, view: { size: undefined } }, 'view.size'],
    [{ ...put, with: { value: { n: undefined } } }, 'with.value.n'],
    [[put, { view: { all: [undefined] } }], 'view.all[0]'],
  ])('a field that fromLog leaves undefined is an error: %#', async (entry, place) => {
    const message = `log:1: In what fromLog() returns: ${place}: This is undefined`;
    await expect(checking({ ...kv, fromLog: () => entry }, [{}])).rejects.toThrow(message);
  });

  test('null does not skip a line', async () => {
    const model = { ...kv, fromLog: ({ op }) => (op ? put : null) };
    await expect(checking(model, [{ op: 1 }, {}])).rejects.toThrow('log:2: In what fromLog() returns');
  });

  test.each([
    ['trim:server', 'carries no message'],
    ['deliver:akc', 'Did you mean "ack"?'],
    ['deliver:', 'Unknown type of message ""'],
    ['deliver:trim', 'Unknown type of message "trim"'],
    ['A.deliver:ack', 'Unknown type of message "ack"'],
    ['A.trim', 'Unknown kind of step "trim"'],
    ['sever.trim', 'Unknown kind of step'],
  ])('--hidden %s is refused, although the log fits', async (kind, message) => {
    await expect(checking({ ...sync, fromLog }, LOG, { hidden: ['trim', kind] })).rejects.toThrow(message);
  });

  test('a hidden type is read in any letter case', async () => {
    const log = LOG.replace(/.*"ack".*\n/, '');
    const hidden = ['trim', 'SERVER.Deliver:ACK'];
    expect((await checking({ ...sync, fromLog }, log, { hidden })).verdict).toBe('holds');
  });
});

test('a bound is no verdict', async () => {
  const options = { hidden: ['append'], maxStates: 200 };
  const bounded = { verdict: 'inconclusive', bound: 'max-states' };
  expect(await checking(journaling, [{ do: 'flush' }], options)).toMatchObject(bounded);
  expect(await checking(journaling, [{ view: { head: -1 } }], { ...options, anyRun: true })).toMatchObject(bounded);
  expect((await checking(journaling, [{ view: { head: 30 } }], { ...options, anyRun: true })).verdict).toBe('holds');
  const signal = AbortSignal.abort();
  expect(await checking(journaling, appends(1), { signal })).toMatchObject({ bound: 'interrupt' });
});

test('states grow with the lines, and with anyRun even where the runs that fit multiply', async () => {
  expect((await checking(journaling, appends(500))).states).toBe(500);
  const log = [...appends(300), { view: { flushed: 290 } }];
  const { verdict, states } = await checking(journaling, log, { hidden: ['flush'], anyRun: true });
  expect(verdict).toBe('holds');
  expect(states).toBeLessThan(10 * log.length);
});

/** Tries every run, with no sharing: whether one fits and breaks nothing, and whether one fits and breaks something. */
async function naive(params, log, taken = [], at = 0, found = new Set()) {
  const run = await start(sync, { params });
  for (const step of taken) run.take(step);
  if (at === log.length) return found.add(run.violated.length > 0 ? 'broken' : 'whole');
  for (const step of run.enabled()) {
    if (step.do === 'trim') await naive(params, log, [...taken, step], at, found);
    const { actor: id, do: kind, with: data } = log[at];
    const fits = step.actor === id && step.do === kind && step.with?.message?.type === data?.message;
    if (fits) await naive(params, log, [...taken, step], at + 1, found);
  }
  return found;
}

test('verdicts agree with trying every run', async () => {
  const params = { ...REJOIN.params, edits: 1 };
  const verdicts = new Set();
  const agrees = async ({ steps }, lost) => {
    const log = steps
      .filter((step, index) => step.do !== 'trim' && index !== lost && index < 10)
      .map((step) => ({ actor: step.actor, do: step.do, with: { message: step.with?.message?.type } }));
    fc.pre(log.length > 0);
    const found = await naive(params, log);
    const [all, any] = await Promise.all(
      [false, true].map((anyRun) => checking(sync, log, { params, hidden: ['trim'], anyRun })),
    );
    expect([all.verdict === 'holds', any.verdict === 'holds']).toEqual([
      found.has('whole') && !found.has('broken'),
      found.has('whole'),
    ]);
    verdicts.add(all.verdict);
  };
  await fc.assert(fc.asyncProperty(await schedules(sync, { params }), fc.nat(12), agrees), { seed: 1, numRuns: 12 });
  expect([...verdicts].sort()).toEqual(['holds', 'violated']);
});

test.each([
  ['fits', LOG, { hidden: ['trim'] }],
  ['does not fit', LOG, {}],
  ['breaks a property', REJOIN.steps, { params: REJOIN.params }],
  ['may break one', REJOIN.steps.filter((step) => step.do !== 'trim'), { params: REJOIN.params, hidden: ['trim'] }],
  ['needs going back', [...appends(40), { view: { flushed: 3 } }], { hidden: ['flush'], anyRun: true }, journaling],
])('renewing the system changes nothing in the report on a log that %s', async (_, log, options, other?) => {
  const model = other ?? (log === LOG ? { ...sync, fromLog } : sync);
  const [plain, renewed] = [
    await checking(model, log, options),
    await checking(model, log, { ...options, alwaysRenews: true }),
  ];
  expect({ ...renewed, seconds: 0 }).toEqual({ ...plain, seconds: 0 });
  expect(plain.verdict).toBe(plain.counterexample ? 'violated' : 'holds');
});
