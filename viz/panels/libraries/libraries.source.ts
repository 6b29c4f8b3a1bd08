import { charsOf } from '../../../models/libraries/reads.ts';
import { libraryView } from '../../../models/libraries/view.ts';
import type { PanelSource } from '../../panel.ts';
import { plural } from '../common/words.ts';
import { type Comparison, compareTexts } from '../text/comparison.ts';

export interface LibraryReplica {
  readonly text: Comparison;
  /** The history that each keeps, in the library's own unit. */
  readonly size: { readonly subject: number; readonly twin: number };
  readonly failure: string | null;
}

const source: PanelSource<readonly LibraryReplica[]> = {
  id: 'libraries',
  tab: () => 'Text and twin',
  order: 10,
  appliesTo: ({ frames }) => Object.keys(libraryView(frames[0].state)).length > 0,
  compute: ({ frames }, frame) =>
    Object.entries(libraryView(frames[frame].state)).map(([id, { subject, twin, size, compactions, failure }]) => {
      const status = compactions > 0 ? `after ${plural(compactions, 'compaction')}` : '';
      return { text: compareTexts(id, status, charsOf(subject), charsOf(twin)), size, failure };
    }),
};

export default source;
