import { subjectRead, twinRead } from '../../../models/marks/protocol/reads.ts';
import type { Trace } from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';
import { cardOf } from '../text/card.ts';
import { type Comparison, compareTexts } from '../text/comparison.ts';
import { contextAt, cutsOf, replicasOf } from './cuts.ts';
import { type Figure, figureOf } from './figure.ts';

export interface MarksData {
  readonly texts: readonly Comparison[];
  readonly figures: readonly Figure[];
  /** The replica whose records to show until the reader picks one. */
  readonly lead: string;
}

/** How many steps back to look for the replica that acted last. */
const MEMORY = 20;

function textOf(trace: Trace, frame: number, replica: string): Comparison {
  const context = contextAt(trace, frame, replica);
  const cut = cutsOf(trace)[frame].get(replica);
  const readOf = (id: string): unknown => subjectRead(contextAt(trace, frame, id));
  const card = cardOf(trace, frame, replica, cut !== undefined && `compacted in step ${cut.frame}`, readOf);
  return compareTexts(card, subjectRead(context), twinRead(context));
}

const source: PanelSource<MarksData> = {
  id: 'marks',
  tab: ({ configuration }) => (configuration.model.name === 'workspace' ? 'Text and files' : 'Text and marks'),
  order: 10,
  appliesTo: (trace) => replicasOf(trace).length > 0,
  compute(trace, frame) {
    const replicas = replicasOf(trace);
    const texts = replicas.map((replica) => textOf(trace, frame, replica));
    const figures = texts.map(({ replica, cells }) => {
      const wrong = cells.find(({ differs }) => differs);
      return figureOf(trace, frame, replica, (wrong?.own ?? wrong?.twin)?.id);
    });
    const acted = trace.frames.slice(Math.max(0, frame - MEMORY), frame + 1).flatMap(({ actors }) => actors);
    // A replica that reads wrongly comes before one that merely acted.
    const isTwinWrong = texts.some(({ differences }) => differences.length > 0);
    const wrong = texts
      .filter(({ differences, divergence }) => (isTwinWrong ? differences.length > 0 : divergence))
      .map(({ replica }) => replica);
    const candidates = wrong.length > 0 ? wrong : replicas;
    // With many replicas, one that differs would otherwise be out of sight.
    const ordered = texts.toSorted((a, b) => Number(wrong.includes(b.replica)) - Number(wrong.includes(a.replica)));
    return {
      texts: texts.length > 2 ? ordered : texts,
      figures,
      lead: acted.findLast((actor) => candidates.includes(actor)) ?? candidates[0],
    };
  },
};

export default source;
