import { assign, emit, setup } from 'xstate';
import { actor, always, call, defineModel, eachPair, eventually, reply, some, z } from '../../sim/index.ts';

const IDS = ['P', 'Q'];

type Request = { type: 'claim' | 'look' | 'withdraw'; by: string };

const folder = setup({ types: { context: {} as { claims: string[] }, events: {} as Request } }).createMachine({
  id: 'folder',
  context: { claims: [] },
  on: {
    claim: { actions: assign({ claims: ({ context, event }) => [...context.claims, event.by].sort() }) },
    withdraw: { actions: assign({ claims: ({ context, event }) => context.claims.filter((id) => id !== event.by) }) },
    look: {
      actions: emit(({ context, event }) =>
        reply({ type: context.claims.every((id) => id === event.by) ? 'alone' : 'crowded' }),
      ),
    },
  },
});

const sweeper = setup({
  types: {
    context: {} as { id: string },
    input: {} as { id: string },
    events: {} as { type: Request['type'] | 'alone' | 'crowded' | 'finish' },
  },
  actions: { ask: emit(({ context }, type: Request['type']) => call('folder', { type, by: context.id })) },
  guards: { waits: () => false, standsBack: () => false, barges: () => false },
}).createMachine({
  id: 'sweeper',
  context: ({ input }) => input,
  initial: 'ready',
  states: {
    ready: { on: { claim: { target: 'claimed', actions: { type: 'ask', params: 'claim' } } } },
    claimed: {
      on: {
        look: { actions: { type: 'ask', params: 'look' } },
        alone: 'sweeping',
        crowded: [{ guard: 'barges', target: 'sweeping' }, { guard: 'waits' }, { target: 'yielding' }],
      },
    },
    yielding: {
      exit: { type: 'ask', params: 'withdraw' },
      on: { withdraw: [{ guard: 'standsBack', target: 'watching' }, { target: 'ready' }] },
    },
    watching: { on: { look: { actions: { type: 'ask', params: 'look' } }, alone: 'ready', crowded: {} } },
    sweeping: { on: { finish: { target: 'done', actions: { type: 'ask', params: 'withdraw' } } } },
    done: { type: 'final' },
  },
});

const ON_MEETING = {
  'both-yield': sweeper,
  'first-waits': sweeper.provide({ guards: { waits: ({ context }) => context.id === IDS[0], standsBack: () => true } }),
  'first-barges': sweeper.provide({ guards: { barges: ({ context }) => context.id === IDS[0] } }),
};

/** The smallest livelock. It has no words of its own, so it also shows how Weft tells any model's story. */
export default defineModel({
  name: 'sweepers',
  description: 'Two sweepers keep out of each other’s way with claim files, and may do so for ever.',
  params: z.object({
    rule: z
      .enum(['first-waits', 'both-yield', 'first-barges'])
      .default('first-waits')
      .describe('What a sweeper does when it sees the other’s claim'),
  }),
  presets: { livelock: { description: 'Both yield, and try again.', params: { rule: 'both-yield' }, also: ['swept'] } },
  system: ({ rule }) => {
    const choices = { claim: {}, look: {}, withdraw: {}, finish: {} };
    const sweepers = IDS.map((id) => [id, actor(ON_MEETING[rule], { input: { id }, choices })]);
    return { actors: { ...Object.fromEntries(sweepers), folder } };
  },
  properties: [
    always(
      'one-at-a-time',
      eachPair(
        sweeper,
        (one, other) => !(one.matches('sweeping') && other.matches('sweeping')) || 'Both are sweeping.',
      ),
      { description: 'Two sweepers never sweep at once.' },
    ),
    eventually(
      'swept',
      some(sweeper, (one) => one.matches('done') || 'Neither sweeper ever finishes.'),
      { description: 'Some sweeper finishes in the end.', optIn: true },
    ),
  ],
});
