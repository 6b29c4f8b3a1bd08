import { defineModel } from '../../sim/index.ts';
import { annotateReplicas } from '../kit/model/annotate.ts';
import { describeStep, namesMinted } from './describe.ts';
import { marksProperties } from './properties/all.ts';
import { statsOf } from './protocol/signals.ts';
import { marksParams } from './scope/params.ts';
import { presets } from './scope/presets.ts';
import { simplerParams } from './scope/simpler.ts';
import { marksSystem } from './system.ts';
import { marksView } from './view.ts';
import { mixedWorkload } from './workloads/mixed.ts';
import { noteWorkload } from './workloads/note.ts';

export default defineModel({
  name: 'marks',
  description: 'Replicas edit formatted text and collect its dead characters at certified cuts.',
  params: marksParams,
  presets,
  system: marksSystem,
  properties: marksProperties,
  view: marksView,
  describe: describeStep,
  annotate: annotateReplicas,
  names: namesMinted,
  simpler: simplerParams,
  workload: (params) => (params.workload === 'mixed' ? mixedWorkload(params) : noteWorkload(params)),
  stats: statsOf,
});
