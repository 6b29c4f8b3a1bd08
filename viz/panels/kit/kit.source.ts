import type { Json } from '../../../models/kit/objects/codec.ts';
import { KIT_REPLICA } from '../../../models/kit/objects/define.ts';
import { differsOnlyInOrder, outlineOf } from '../../../models/kit/objects/reads.ts';
import { type ObjectView, objectView } from '../../../models/kit/objects/view.ts';
import { libraryView } from '../../../models/libraries/view.ts';
import type { SystemState } from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';
import { align, pairsOf } from '../common/align.ts';
import { windowAround } from '../common/lists.ts';
import { clip, replicaStatus } from '../common/words.ts';

export interface ReadRow {
  readonly own?: string;
  readonly twin?: string;
  readonly differs: boolean;
}

export interface ReadPair extends Pick<ObjectView<unknown>, 'size' | 'failure'> {
  readonly replica: string;
  readonly status: string;
  /** Those around the first difference. */
  readonly rows: readonly ReadRow[];
  readonly hiddenBefore: number;
  readonly hiddenAfter: number;
  readonly differs: boolean;
  readonly onlyInOrder: boolean;
}

const MAX_ROWS = 14;
const MAX_LINE = 200;

/** A user's type, or a library's maps and lists. */
function viewsIn(state: SystemState): [string, ObjectView<Json>][] {
  const libraries = Object.entries(libraryView(state)).flatMap(([id, view]): [string, ObjectView<Json>][] =>
    view.data ? [[id, { ...view, ...view.data }]] : [],
  );
  return [...Object.entries(objectView(state, KIT_REPLICA, JSON.parse)), ...libraries];
}

const source: PanelSource<readonly ReadPair[]> = {
  id: 'kit',
  tab: () => 'Read and twin',
  order: 5,
  appliesTo: ({ frames }) => viewsIn(frames[0].state).length > 0,
  compute: ({ frames }, frame) =>
    viewsIn(frames[frame].state).map(([replica, { subject, twin, size, failure, compactions }]) => {
      const shown = (line: string | undefined): string | undefined => line && clip(line, MAX_LINE);
      const rows = align(outlineOf(subject), outlineOf(twin), String).flatMap((stretch) =>
        pairsOf(stretch).map(([own, other]) => ({ own: shown(own), twin: shown(other), differs: own !== other })),
      );
      const first = rows.findIndex(({ differs }) => differs);
      const [from, to] = windowAround(first, MAX_ROWS, rows.length);
      return {
        replica,
        status: replicaStatus(frames[frame].state.actor(replica), compactions),
        rows: rows.slice(from, to),
        hiddenBefore: from,
        hiddenAfter: rows.length - to,
        differs: first >= 0,
        onlyInOrder: differsOnlyInOrder(JSON.stringify(subject), JSON.stringify(twin)),
        size,
        failure,
      };
    }),
};

export default source;
