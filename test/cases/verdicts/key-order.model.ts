// check => 1|2|3
// Right verdict: violated. Each replica reads its notes in order of arrival, so A reads "ab" and B reads "ba".
import { actor, always, defineModel, eachPair, send } from 'weft-testbed';
import { assign, emit, setup } from 'xstate';

type Context = { me: string; peer: string; notes: Record<string, string> };
export const replica = setup({
  types: { context: {} as Context, input: {} as { me: string; peer: string } },
}).createMachine({
  context: ({ input }) => ({ ...input, notes: {} }),
  on: {
    write: {
      guard: ({ context }) => !(context.me in context.notes),
      actions: [
        assign({ notes: ({ context }) => ({ ...context.notes, [context.me]: context.me }) }),
        emit(({ context }) => send(context.peer, { type: 'note', id: context.me })),
      ],
    },
    note: { actions: assign({ notes: ({ context, event }) => ({ ...context.notes, [event.id]: event.id }) }) },
  },
});
export const read = ({ notes }: Context) => Object.values(notes).join('');

export default defineModel({
  name: 'key-order',
  system: () => ({
    actors: {
      a: actor(replica, { input: { me: 'a', peer: 'b' }, choices: { write: {} } }),
      b: actor(replica, { input: { me: 'b', peer: 'a' }, choices: { write: {} } }),
    },
  }),
  properties: [
    always(
      'converges',
      eachPair(
        replica,
        ({ context: x }, { context: y }) => read(x).length < 2 || read(y).length < 2 || read(x) === read(y),
      ),
    ),
  ],
});
