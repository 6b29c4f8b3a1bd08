import model from '../../../models/marks/marks.model.ts';
import { configure } from '../../../sim/model/configure.ts';
import { recordTrace } from '../../../sim/trace/record.ts';

export const insert = (actor, after, extra = {}) => ({ actor, do: 'insert', with: { after, ...extra } });
export const del = (actor, target) => ({ actor, do: 'delete', with: { target } });
export const mark = (actor, start, end, extra = {}) => ({
  actor,
  do: 'mark',
  with: { markType: 'bold', start, startSide: 'before', end, endSide: 'after', ...extra },
});
export const deliver = (actor, from, message, how = 'deliver') => ({ actor, do: how, with: { from, message } });

/** All of a barrier between A and B, but for the delivery of its certificates. */
export const certify = (epoch) => [
  { actor: 'certifier', do: 'propose' },
  ...['A', 'B'].map((replica) => deliver(replica, 'certifier', `proposal ${epoch}`)),
  ...['A', 'B'].map((replica) => deliver('certifier', replica, `report ${epoch}`)),
];
export const compact = (replica, epoch) => deliver(replica, 'certifier', `certificate ${epoch}`);

export const play = (params, steps) => recordTrace(configure(model, { params }), steps);
export const sentences = ({ frames }) => frames.slice(1).map(({ sentence }) => sentence);
export const last = ({ frames }, actor) => frames.at(-1).state.actor(actor);
