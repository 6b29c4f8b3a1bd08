import { assign, createMachine } from 'xstate';
import { actor, defineModel } from '../../sim/index.ts';
import { configure } from '../../sim/model/configure.ts';
import tree from './models/tree.model.ts';

export const treeWith = (params = {}, only?) => configure(tree, { params, only });

export const timeless = ({ seconds: _, ...report }) => report;

/** Counts each event type that it is given, without end. */
export const tallier = createMachine({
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
