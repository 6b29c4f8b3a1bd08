import { memo } from '../../../models/kit/common/memo.ts';
import { certificateIn, partOf } from '../../../models/kit/model/steps.ts';
import type { Json } from '../../../models/kit/objects/codec.ts';
import { KIT_REPLICA } from '../../../models/kit/objects/define.ts';
import { differsOnlyInOrder, outlineOf } from '../../../models/kit/objects/reads.ts';
import { type ObjectView, objectView } from '../../../models/kit/objects/view.ts';
import { libraryView } from '../../../models/libraries/view.ts';
import { changesIn, type SystemState, type Trace } from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';
import { align, pairsOf } from '../common/align.ts';
import { windowAround } from '../common/lists.ts';
import { clip } from '../common/words.ts';
import { afterCompactions, type Card, cardOf } from '../text/card.ts';

export interface ReadRow {
  readonly own?: string;
  readonly twin?: string;
  readonly differs: boolean;
}

/** A replica's lines beside its twin's, around the first difference. */
export interface Table {
  readonly rows: readonly ReadRow[];
  readonly hiddenBefore: number;
  readonly hiddenAfter: number;
  readonly differs: boolean;
}

export interface ReadPair extends Card, Table, Pick<ObjectView<unknown>, 'size' | 'failure'> {
  readonly onlyInOrder: boolean;
  /** The fields of a user's own type. */
  readonly fields?: Table;
  /** What its latest compaction did to them. */
  readonly compaction?: string;
}

type Fields = Readonly<Record<string, { readonly subject: Json; readonly twin: Json } | undefined>>;

const MAX_ROWS = 14;
const MAX_LINE = 200;

/** A user's type, or a library's maps and lists. */
function viewsIn(state: SystemState): [string, ObjectView<Json>][] {
  const libraries = Object.entries(libraryView(state)).flatMap(([id, view]): [string, ObjectView<Json>][] =>
    view.data ? [[id, { ...view, ...view.data }]] : [],
  );
  return [...Object.entries(objectView(state, KIT_REPLICA, JSON.parse)), ...libraries];
}

function tableOf(subject: Json, twin: Json, room?: number): Table {
  const shown = (line: string | undefined): string | undefined => line && clip(line, MAX_LINE);
  const rows = align(outlineOf(subject, room), outlineOf(twin, room), String).flatMap((stretch) =>
    pairsOf(stretch).map(([own, other]) => ({ own: shown(own), twin: shown(other), differs: own !== other })),
  );
  const first = rows.findIndex(({ differs }) => differs);
  const [from, to] = windowAround(first, MAX_ROWS, rows.length);
  return { rows: rows.slice(from, to), hiddenBefore: from, hiddenAfter: rows.length - to, differs: first >= 0 };
}

const fieldsAt = ({ configuration: { model, parsed }, frames }: Trace, frame: number): Fields =>
  (model.inspect?.(frames[frame].state, parsed) ?? {}) as Fields;

/** Made once, so that no frame searches the trace. */
const compactionsOf = memo(({ frames }: Trace) =>
  frames.flatMap(({ record }, at) => {
    const part = record && partOf(record);
    return part && certificateIn(part) ? { replica: part.replica, at } : [];
  }),
);

function compactionText(trace: Trace, frame: number, id: string): string | undefined {
  const last = compactionsOf(trace).findLast(({ replica, at }) => replica === id && at <= frame);
  if (!last) return undefined;
  const [before, after] = [last.at - 1, last.at].map((at) => fieldsAt(trace, at)[id]?.subject);
  const changes = changesIn('it', before, after).map((change) => change.replace(/^it\./, ''));
  return `Compacting in step ${last.at}: ${clip(changes.join('; '), 2 * MAX_LINE) || 'none of the fields shown here changes'}.`;
}

const source: PanelSource<readonly ReadPair[]> = {
  id: 'kit',
  tab: () => 'Read and twin',
  order: 5,
  appliesTo: ({ frames }) => viewsIn(frames[0].state).length > 0,
  compute(trace, frame) {
    const views = new Map(viewsIn(trace.frames[frame].state));
    const fields = fieldsAt(trace, frame);
    return [...views].map(([id, { subject, twin, size, failure, compactions }]) => {
      const own = fields[id];
      return {
        ...cardOf(trace, frame, id, afterCompactions(compactions), (peer) => views.get(peer)?.subject),
        ...tableOf(subject, twin),
        ...(own && { fields: tableOf(own.subject, own.twin, 0), compaction: compactionText(trace, frame, id) }),
        onlyInOrder: differsOnlyInOrder(JSON.stringify(subject), JSON.stringify(twin)),
        size,
        failure,
      };
    });
  },
};

export default source;
