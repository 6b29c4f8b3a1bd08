import { always, never, type Property } from '../../../sim/index.ts';
import type { MarksParams } from '../scope/params.ts';
import { convergence, eventuallyConverges } from './convergence.ts';
import { garbageEventuallyCollected } from './garbage.ts';
import { compactorProperties } from './replica.ts';
import { witnessesOf } from './witnesses.ts';

export function marksProperties(params: MarksParams): Property[] {
  return [
    ...compactorProperties,
    convergence(params.certification),
    // The design note's open obligation O5.
    always('cut-is-settled', never('cut-unsettled'), {
      description: 'Every op concurrent with a cut is in it or declared.',
    }),
    eventuallyConverges,
    // Under a script no cut is bound to happen, so no collection is owed.
    ...(params.workload === 'mixed' ? [garbageEventuallyCollected(params.certification)] : []),
    ...witnessesOf(params),
  ];
}
