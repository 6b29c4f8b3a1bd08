import { charsOf } from '../../../models/libraries/reads.ts';
import { type LibraryView, libraryView } from '../../../models/libraries/view.ts';
import type { PanelSource } from '../../panel.ts';
import { replicaStatus } from '../common/words.ts';
import { type Comparison, compareTexts } from '../text/comparison.ts';

export interface LibraryReplica extends Pick<LibraryView, 'size' | 'failure'> {
  readonly text: Comparison;
}

const source: PanelSource<readonly LibraryReplica[]> = {
  id: 'libraries',
  tab: () => 'Text and twin',
  order: 10,
  appliesTo: ({ frames }) => Object.keys(libraryView(frames[0].state)).length > 0,
  compute: ({ frames }, frame) =>
    Object.entries(libraryView(frames[frame].state)).map(([id, { subject, twin, size, compactions, failure }]) => {
      const status = replicaStatus(frames[frame].state.actor(id), compactions);
      return { text: compareTexts(id, status, charsOf(subject), charsOf(twin)), size, failure };
    }),
};

export default source;
