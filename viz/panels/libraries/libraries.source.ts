import { charsOf } from '../../../models/libraries/reads.ts';
import { type LibraryView, libraryView } from '../../../models/libraries/view.ts';
import type { PanelSource } from '../../panel.ts';
import { afterCompactions, cardOf } from '../text/card.ts';
import { type Comparison, compareTexts } from '../text/comparison.ts';

export interface LibraryReplica extends Pick<LibraryView, 'size' | 'failure'> {
  readonly text: Comparison;
}

const source: PanelSource<readonly LibraryReplica[]> = {
  id: 'libraries',
  tab: () => 'Text and twin',
  order: 10,
  appliesTo: ({ frames }) => Object.keys(libraryView(frames[0].state)).length > 0,
  compute(trace, frame) {
    const views = libraryView(trace.frames[frame].state);
    return Object.entries(views).map(([id, { subject, twin, size, compactions, failure }]) => {
      const card = cardOf(trace, frame, id, afterCompactions(compactions), (peer) => views[peer].subject);
      return { text: compareTexts(card, charsOf(subject), charsOf(twin)), size, failure };
    });
  },
};

export default source;
