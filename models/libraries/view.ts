import type { SystemState } from '../../sim/index.ts';
import { type ObjectView, objectView } from '../kit/objects/view.ts';
import type { Data, Span } from './adapters/adapter.ts';
import { readOf } from './reads.ts';

export const LIBRARY_REPLICA = 'library-replica';

export interface LibraryView extends ObjectView<readonly Span[]> {
  readonly data?: { readonly subject: Data; readonly twin: Data };
}

/** By replica id; empty for a state of any other model. It loads no library. */
export function libraryView(state: SystemState): Record<string, LibraryView> {
  const views = Object.entries(objectView(state, LIBRARY_REPLICA, (read) => readOf({ read })));
  return Object.fromEntries(
    views.map(([id, { subject, twin, ...rest }]) => {
      const data = subject.data && twin.data && { subject: subject.data, twin: twin.data };
      return [id, { subject: subject.text, twin: twin.text, ...(data && { data }), ...rest }];
    }),
  );
}
