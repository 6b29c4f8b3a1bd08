import type { Cast } from '../kit/model/system.ts';
import type { OwnRules } from './compaction/rules.ts';
import { graphemes } from './document/schemas.ts';
import { editChoices } from './editing/choices.ts';
import { startingContext } from './protocol/context.ts';
import type { MarksParams } from './scope/params.ts';

export function marksCast(params: MarksParams, own: OwnRules = {}): Cast {
  const { inserts, deletes, marks, unmarks, policy, pairDrop, composeMaps, markTypes, spans, tombstones } = params;
  const text = graphemes(params.text);
  const scripted = params.workload !== 'mixed';
  return {
    start: (settings) =>
      startingContext(
        { ...settings, policy, pairDrop, composeMaps, markTypes, spans, tombstones, text },
        !!own.rewrite || policy === 'reanchor',
      ),
    edits: { ...editChoices(params, scripted) },
    budgets: { inserts, deletes, marks, unmarks },
    // A script decides how many cuts a run has: the drain must add none.
    proposals: scripted ? 'optional' : 'progress',
  };
}
