import { defineModel, type Model } from '../../sim/index.ts';
import { requireFields } from '../kit/common/fields.ts';
import { annotateReplicas } from '../kit/model/annotate.ts';
import { replicasOf, replicatedSystem } from '../kit/model/system.ts';
import { checkedRules } from './compaction/own-rules.ts';
import type { OwnRules } from './compaction/rules.ts';
import { describeStep, namesMinted } from './describe.ts';
import { spellGlyphs } from './editing/names.ts';
import { marksProperties } from './properties/all.ts';
import { statsOf } from './protocol/signals.ts';
import { marksType } from './replica/datatype.ts';
import { type MarksInput, type MarksParams, marksParams, simplerParams } from './scope/params.ts';
import { presets } from './scope/presets.ts';
import { marksCast } from './system.ts';
import { marksView } from './view.ts';
import { mixedWorkload } from './workloads/mixed.ts';
import { noteWorkload } from './workloads/note.ts';

export interface MarksDesign extends OwnRules {
  readonly name: string;
  readonly description?: string;
}

/** The model `marks`, with rules of one's own in its compactor. */
export function defineMarksModel(design: MarksDesign): Model<MarksParams, MarksInput> {
  requireFields('defineMarksModel', design, { data: ['name', 'description'], optional: ['keep', 'rewrite', 'pair'] });
  const own = checkedRules(design);
  const replicas = replicasOf(marksType(own));
  return defineModel({
    name: design.name,
    description: design.description,
    params: marksParams,
    presets,
    system: (params) => replicatedSystem(replicas, params, marksCast(params, own)),
    properties: (params) => marksProperties(replicas.chartFor(params), params, own),
    view: marksView,
    describe: describeStep,
    spell: spellGlyphs,
    annotate: annotateReplicas,
    names: namesMinted,
    simpler: simplerParams,
    workload: (params) => (params.workload === 'mixed' ? mixedWorkload(params) : noteWorkload(params)),
    stats: statsOf,
  });
}
