import { describe, expect, test } from 'vitest';
import { emit, setup } from 'xstate';
import { actor, always, call, defineModel, reply, send } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { itfValue, toItf } from '../../../../sim/report/export/itf.ts';
import { toMermaid } from '../../../../sim/report/export/mermaid.ts';
import { toShiViz } from '../../../../sim/report/export/shiviz.ts';
import { recordTrace } from '../../../../sim/trace/record.ts';

const HOSTILE = '{a}; <b>#1</b>\nend %%{init}%%';
const machine = (on: object) => setup({}).createMachine({ context: { none: null, half: 0.5, list: [1] }, on });
const model = defineModel({
  name: 'chat',
  system: () => ({
    actors: {
      'a b': actor(machine({ go: { actions: emit(send('end', { type: 'hi' })) } }), { choices: { go: {} } }),
      end: machine({ hi: { actions: emit(call('#disk', { type: 'read' })) }, data: {} }),
      '#disk': machine({ read: { actions: emit(reply({ type: 'data' })) } }),
    },
  }),
  describe: () => HOSTILE,
  properties: [always('quiet', (state) => state.inFlight().length === 0 || 'Too loud.\nFar too loud.')],
});
const go = { actor: 'a b', do: 'go' };
const deliver = { actor: 'end', do: 'deliver', with: { from: 'a b', message: { type: 'hi' } } };
const trace = recordTrace(configure(model), [go, deliver, go, deliver]);

test('the sample replays', () => expect([trace.failure, trace.frames.length]).toEqual([undefined, 5]));

describe('ITF', () => {
  test('every state defines every variable, with no null and no bare number', () => {
    const { vars, states, loop } = JSON.parse(toItf({ ...trace, loop: 2 }));
    expect(loop).toBe(2);
    expect(vars.filter((name) => name.startsWith('#'))).toEqual([]);
    for (const state of states) expect(Object.keys(state)).toEqual(vars);
    expect(states.map((state) => state['mbt::actionTaken'])).toEqual(['init', 'go', 'deliver', 'go', 'deliver']);
    expect(states[1]['weft::inFlight']).toMatchObject([{ from: 'a b', to: 'end', message: { type: 'hi' } }]);
    JSON.stringify(states, (_, value) => {
      expect(value === null || typeof value === 'number').toBe(false);
      return value;
    });
  });

  test.each([
    [-12, { '#bigint': '-12' }],
    [1e21, { '#bigint': '1000000000000000000000' }],
    [0.5, { tag: 'Float', value: '0.5' }],
    [null, { tag: 'None', value: { '#tup': [] } }],
    [{ tag: 'x' }, { '#map': [['tag', 'x']] }],
    [{ '#set': true }, { '#map': [['#set', true]] }],
    [
      { tag: 'x', other: 'y' },
      { tag: 'x', other: 'y' },
    ],
  ])('%j is written as %j', (value, written) => expect(itfValue(value)).toEqual(written));
});

test('ShiViz reads each event with its own pattern, and clocks follow messages and calls', () => {
  const [pattern, blank, ...rest] = toShiViz(trace).split('\n');
  expect([pattern, blank]).toEqual([String.raw`(?<event>.*)\n(?<host>\S*) (?<clock>{.*})`, '']);
  const events = [...rest.join('\n').matchAll(new RegExp(pattern, 'g'))].map(({ groups }) => groups);
  expect(events).toHaveLength((rest.length - 1) / 2);
  const times = {};
  for (const { host, clock } of events) {
    times[host] = (times[host] ?? 0) + 1;
    expect(JSON.parse(clock)[host]).toBe(times[host]);
  }
  expect(JSON.parse(events.at(-1).clock)).toEqual({ 'a%20b': 3, end: 3, '#disk': 3 });
  expect(JSON.parse(events.findLast(({ host }) => host === 'a%20b').clock)).toEqual({ 'a%20b': 3 });
});

test("Mermaid draws messages, calls and the loop, and keeps users' text as text", () => {
  const text = '#123;a#125;#59; #60;b#62;#35;1#60;/b#62;#92;nend #37;#37;#123;init#125;#37;#37;';
  const lines = toMermaid({ ...trace, loop: 2 }).split('\n  ');
  expect(lines.slice(3, 9)).toEqual([
    'participant a2 as #35;disk',
    `Note over a0: 1. ${text}`,
    `a0-)a1: 2. ${text}`,
    'a1->>a2: read',
    'a2-->>a1: data',
    'loop for ever',
  ]);
  expect(lines.slice(-2)).toEqual(['end', 'Note over a0,a2: Violates quiet: Too loud.\n']);
});
