import { expect, test } from 'vitest';
import { assign, createMachine, emit } from 'xstate';
import { actor, always, each, eachPair, leadsTo, send, sometimes } from '../../../../sim/index.ts';
import { checked } from '../../helpers.ts';

const child = createMachine({ id: 'child', context: { tries: 0 } });
const withNote = (context) => ({ ...context, note: 'typed' });
const torn = (context) => ({ ...context, isTorn: true });
const editor = createMachine({
  id: 'editor',
  context: {
    doc: { text: '' },
    ops: [{ kind: 'noop' }],
    byName: new Map([['first', { size: 1 }]]),
    seen: new Set(),
    acks: {},
    users: { ann: { active: true }, bob: { age: 1 } },
  },
  invoke: { src: child },
  initial: 'clean',
  states: {
    clean: { on: { type: { target: 'dirty', actions: assign(({ context }) => withNote(context)) } } },
    dirty: {
      entry: [
        assign({ acks: { A: 1 }, ops: [{ kind: 'insert', at: 0 }] }),
        emit(send('server', { type: 'op', seq: 1 })),
      ],
      on: {
        fail: 'failed',
        tear: { actions: assign(({ context }) => torn(context)) },
        corrupt: { actions: assign({ broken: true }) },
      },
    },
    failed: {
      type: 'parallel',
      states: { disk: { initial: 'full', states: { full: {}, free: {} } }, net: {} },
    },
  },
});
const server = createMachine({ id: 'server', context: { head: 0 }, on: { op: {} } });
const choices = { type: {}, fail: {} };
const spec = { actors: { A: actor(editor, { choices }), B: editor, server } };
const inContext = (read) => each(editor, ({ context }) => read(context) !== 'wrong');
const inValue = (read) => each(editor, ({ value }) => read(value));
const titleOf = (doc) => doc.title;
const [BAD, MISTYPED] = ['failed', 'ditry'];

test.each([
  [inContext(({ balance }) => balance), '"context.balance", which no context has. There are: '],
  [inContext(({ doc: { txet } }) => txet), '"context.doc.txet", which no context has. Did you mean "text"?'],
  [inContext(({ doc }) => titleOf(doc)), '"context.doc.title"'],
  [inContext((context) => context.draft?.text), '"context.draft"'],
  [inContext((context) => context.text), '"context.text"'],
  [inContext((context) => 'lost' in context), '"context.lost"'],
  [inContext(({ ops }) => ops.some((op) => op.position)), '"context.ops.*.position"'],
  [inContext(({ ops }) => ops.size), '"context.ops.size"'],
  [inContext(({ ops, seen }) => seen.length > ops.length), '"context.seen.length"'],
  [inContext(({ byName }) => byName.get('first').bytes), '"context.byName.*.bytes"'],
  [inContext(({ users }) => Object.values(users).some((user) => user.banned)), '"context.users.ann.banned"'],
  [inContext(({ note, doc }) => note && doc.body), '"context.doc.body"'],
  [each(editor, (one) => one.state !== 'failed'), '"actor.state"'],
  [each(editor, ({ children }) => children.every(({ context }) => !context.attempts)), '"context.attempts"'],
  [each(child, ({ context }) => !context.attempts), '"context.attempts"'],
  [(state) => state.inFlight().every(({ message }) => !(message.sequence > 1)), '"message.sequence"'],
  [(state) => !!state.actor('A').context.doc && !state.one(server).context.doc, '"context.doc", which'],
  [inValue((value) => value !== 'failed'), 'Use matches("failed")'],
  [inValue((value) => value !== BAD), 'Use matches("failed")'],
  [inValue((value) => ![BAD].includes(value)), 'Use matches("failed")'],
  [inValue((value) => !{ failed: true }[value]), 'Use matches("failed")'],
  [inValue((value) => value !== 'full'), 'Use matches("failed.disk.full")'],
  [inValue((value) => value !== MISTYPED), 'the state "ditry", which no machine has'],
  [inValue((value) => value.failed?.disk !== 'gone'), 'the state "failed.disk.gone"'],
  [inValue((value) => !value.broken), 'the state "broken"'],
  [eachPair(editor, (one, other) => !(one.value === BAD && other.value === BAD)), 'Use matches("failed")'],
  [
    inValue((value) => {
      switch (value) {
        case 'failed':
          return false;
        default:
          return true;
      }
    }),
    'Use matches("failed")',
  ],
])('a read in vain is inconclusive, says why, and can be waived: %#', async (condition, words) => {
  const { verdict, reason } = await checked(spec, [always('p', condition)]);
  expect([verdict, reason]).toEqual(['inconclusive', expect.stringContaining(words)]);
  const intended = JSON.parse(/intended: (\[.*?\])/.exec(reason)[1]);
  expect((await checked({ ...spec, intended }, [always('p', condition)])).verdict).toBe('holds');
});

test.each([
  ['an optional field that a helper sets', inContext(({ note }) => note)],
  ['one that is read only while it is absent', each(editor, (one) => !one.matches('clean') || !one.context.note)],
  ['one that only a flaw sets', inContext(({ broken }) => broken)],
  ['one that only a flaw sets, through a helper', inContext(({ isTorn }) => isTorn)],
  ['one of some elements', inContext(({ ops }) => ops[0].at)],
  ['one of some entries', inContext(({ users }) => users.bob.active)],
  ['keys that a dictionary lacks', inContext(({ acks }) => acks.B ?? acks.stranger)],
  ['an index past the end', inContext(({ ops }) => ops[5])],
  ['what JSON looks for', inContext((context) => JSON.stringify(context))],
  ['the length of a record whose keys are listed', inContext(({ doc }) => doc.length ?? Object.keys(doc))],
  ['a field of some actors', (state) => state.ids.every((id) => state.actor(id).context.head !== 1)],
  ['a state that is not reached', inValue((value) => value.failed?.disk !== 'free')],
  ['a part of a name', inValue((value) => !JSON.stringify(value).includes('fre'))],
  [
    'a list of what is allowed',
    inValue((value) => typeof value === 'object' || ['clean', 'dirty', 'new'].includes(value)),
  ],
])('%s is no mistake', async (_, condition) => {
  const { verdict, reason } = await checked(spec, [always('p', condition)]);
  expect([verdict, reason]).toEqual(['holds', undefined]);
});

test('a condition that copes with nested states by itself may compare with their parent', async () => {
  const condition = inValue((value) => (typeof value === 'string' ? value : Object.keys(value)[0]) !== 'failed');
  const actors = { ...spec.actors, A: actor(editor, { choices: { type: {} } }) };
  expect((await checked({ actors }, [always('p', condition)])).verdict).toBe('holds');
});

test('witnesses, triggers, goals and constraints are watched too', async () => {
  const [blind, sound] = [inContext(({ balance }) => balance), inContext(({ doc }) => doc)];
  const reports = [
    await checked(spec, [sometimes('p', blind)]),
    await checked(spec, [leadsTo('p', blind, sound)]),
    await checked(spec, [leadsTo('p', sound, blind)]),
    await checked({ ...spec, constraints: { p: blind } }),
  ];
  for (const { reason } of reports) expect(reason).toContain('"p" checks nothing: it reads "context.balance"');
});

test('a read that is made in one state of thousands is seen', async () => {
  const counter = createMachine({
    context: { n: 0 },
    on: { up: { actions: assign({ n: ({ context }) => context.n + 1 }) } },
  });
  const counting = {
    actors: { counter: actor(counter, { choices: { up: { budget: 'ups' } } }) },
    budgets: { ups: 3000 },
  };
  const { reason } = await checked(counting, [
    always(
      'p',
      each(counter, ({ context }) => context.n !== 2718 || !context.lost),
    ),
  ]);
  expect(reason).toContain('"context.lost"');
});
