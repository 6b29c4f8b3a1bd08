import { actor, defineModel, type StepRecord } from '../../sim/index.ts';
import { listText } from '../kit/common/words.ts';
import { annotateReplicas } from '../kit/model/annotate.ts';
import { replicaChart } from '../kit/replica/chart.ts';
import { compactionText } from './describe.ts';
import { fold } from './document/fold.ts';
import { editNoun, editText } from './document/wording.ts';
import { feederMachine, messagesOf, SUBJECT } from './history/feeder.ts';
import { type HistoryParams, historyParams } from './history/params.ts';
import { compactorProperties } from './properties/replica.ts';
import { startingContext } from './protocol/context.ts';
import { editsOf } from './protocol/durable.ts';
import { statsOf } from './protocol/signals.ts';
import { marksType } from './replica/datatype.ts';
import { arrivalIn, cutIn } from './replica/steps.ts';
import { replicaView } from './view.ts';

const replicaMachine = replicaChart(marksType());

function describe(record: StepRecord): string | undefined {
  const { twin } = record.after.one(replicaMachine).context.ghost;
  const cut = cutIn(record);
  if (cut) {
    const edits = editsOf(cut.certificate.declared);
    const known = fold(twin, edits).document;
    const inFlight =
      edits.length > 0 ? `, with ${listText(edits.map((edit) => `the ${editNoun(known, edit)}`))} in flight` : '';
    return `${SUBJECT} compacts at cut ${cut.certificate.epoch}${inFlight}${compactionText(cut)}`;
  }
  const arrival = arrivalIn(record);
  if (!arrival) return undefined;
  const { edit } = arrival.op;
  const id = edit.op === 'delete' ? '' : ` (id ${edit.id})`;
  return `${arrival.straggler ? 'A straggler' : SUBJECT} ${editText(twin, edit)}${id}`;
}

function system({ history, ...options }: HistoryParams) {
  const input = startingContext({
    ...options,
    slot: 0,
    replicas: 1,
    certification: 'barrier',
    delivery: 'causal',
    text: [],
    markTypes: [],
    tombstones: 'any-mark',
  });
  return {
    byValue: true,
    actors: {
      history: actor(feederMachine(messagesOf(history)), { choices: { next: {} } }),
      [SUBJECT]: actor(replicaMachine, { input }),
    },
  };
}

export default defineModel({
  name: 'marks-history',
  description: 'One replica of the marks model, fed a fixed history of edits and cuts.',
  params: historyParams,
  system,
  properties: (params) => compactorProperties(replicaMachine, params),
  view: (state) => replicaView(state.one(replicaMachine).context),
  describe,
  annotate: annotateReplicas,
  stats: statsOf,
});
