import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { assign, createMachine } from 'xstate';
import { actor, defineModel } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import tree from './models/tree.model.ts';

export const treePath = fileURLToPath(new URL('./models/tree.model.ts', import.meta.url));

export const treeWith = (params = {}, only?) => configure(tree, { params, only });

export const timeless = ({ seconds: _, ...report }) => report;

/** Counts each event type that it is given, without end. */
const tallier = createMachine({
  id: 'tallier',
  context: {},
  on: { '*': { actions: assign(({ context, event }) => ({ [event.type]: (context[event.type] ?? 0) + 1 })) } },
});

/** A model of one actor, `T`, that counts the choices it takes. */
export const counting = (choices, rest = {}, budgets = {}) =>
  defineModel({
    name: 'counting',
    system: () => ({ actors: { T: actor(tallier, { choices }) }, budgets }),
    properties: [],
    ...rest,
  });

export const countOf = (state, type) => state.actor('T').context[type] ?? 0;

export async function closedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
