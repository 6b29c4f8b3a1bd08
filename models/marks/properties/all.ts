import type { AnyStateMachine } from 'xstate';
import { always, never, type Property } from '../../../sim/index.ts';
import { membershipProperties } from '../../kit/membership/properties.ts';
import { eventuallyConverges } from '../../kit/model/convergence.ts';
import { recoveryProperties } from '../../kit/protocol/recovery-properties.ts';
import type { OwnRules } from '../compaction/rules.ts';
import type { MarksParams } from '../scope/params.ts';
import { convergence, readAlike } from './convergence.ts';
import { garbageEventuallyCollected } from './garbage.ts';
import { compactorProperties } from './replica.ts';
import { typingIdentical } from './typing.ts';
import { witnessesOf } from './witnesses.ts';

export function marksProperties(chart: AnyStateMachine, params: MarksParams, own: OwnRules): Property[] {
  const { text, inserts, deletes, marks, unmarks } = params;
  const witnesses = witnessesOf(params, own);
  return [
    ...compactorProperties(chart, params),
    ...(params.spans === 'peritext' ? [typingIdentical(chart)] : []),
    // One replica has nobody to agree with.
    { ...convergence(chart, params.certification), optIn: params.replicas + params.joins < 2 },
    // The design note's open obligation O5.
    always('cut-is-settled', never('cut-unsettled'), {
      description: 'Every op concurrent with a cut is in it or declared.',
    }),
    eventuallyConverges(chart, readAlike),
    // Under a script no cut is bound to happen, so no collection is owed.
    ...(params.workload === 'mixed' ? [garbageEventuallyCollected(params)] : []),
    ...witnesses,
    ...(params.faults.includes('certifier-crash') ? recoveryProperties(chart, params) : []),
    ...membershipProperties(params, {
      edits: inserts > 0 || (text !== '' && deletes + marks + unmarks > 0),
      collects: witnesses.some(({ name }) => name === 'record-dropped'),
    }),
  ];
}
