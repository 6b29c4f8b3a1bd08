import type { OriginContext, SystemState, Trace } from '../../../sim/viewer.ts';
import { clip, hostOf, showClone } from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';

const MAX_ROWS = 100;
const MAX_TEXT = 300;

export interface StoreRow {
  readonly key: string;
  readonly value: string;
  /** What this step did to it. */
  readonly change?: 'changed' | 'gone';
}

export interface StoreData {
  readonly title: string;
  /** Such as its version, and the transactions that are under way on it. */
  readonly notes: readonly string[];
  readonly rows: readonly StoreRow[];
  readonly more: number;
}

export type StoresData = readonly { readonly host: string; readonly stores: readonly StoreData[] }[];

interface Store {
  readonly notes: readonly string[];
  readonly entries: readonly (readonly [key: string, value: string])[];
  readonly show?: (text: string) => string;
}

const originsOf = (state: SystemState): string[] => state.ids.filter((id) => 'traffic' in state.actor(id).context);

function objectStores({ databases, traffic }: OriginContext): [string, Store][] {
  return databases.data.flatMap(({ name, version, stores }) =>
    stores.map((store): [string, Store] => {
      const underWay = (traffic.find((one) => one.name === name)?.transactions ?? [])
        .filter(
          ({ stage, scope, mode }) => stage !== 'over' && (mode === 'versionchange' || scope.includes(store.name)),
        )
        .map(
          ({ owner, stage, mode }) => `${owner} ${stage === 'running' ? 'is in' : 'waits for'} a ${mode} transaction`,
        );
      const notes = [`IndexedDB, version ${version}`, ...underWay];
      return [`${name} / ${store.name}`, { notes, entries: store.records, show: showClone }];
    }),
  );
}

function lockEntries({ locks }: OriginContext): Store['entries'] {
  return [...new Set(locks.map(({ name }) => name))].map((name) => {
    const queue = locks.filter((lock) => lock.name === name);
    const words = queue.map(({ owner, isHeld, mode }) => `${owner} ${isHeld ? 'holds it' : 'waits'} (${mode})`);
    return [name, words.join(', ')];
  });
}

function storesOf(state: SystemState, id: string): Map<string, Store> {
  const context = state.actor(id).context as OriginContext;
  const others = Object.entries({ localStorage: context.items.data, 'Web Locks': lockEntries(context) });
  const used = others.filter(([, entries]) => entries.length > 0);
  return new Map([
    ...objectStores(context),
    ...used.map(([title, entries]): [string, Store] => [title, { notes: [], entries }]),
  ]);
}

function compared(title: string, before: Store | undefined, after: Store | undefined): StoreData {
  const [earlier, later] = [new Map(before?.entries), new Map(after?.entries)];
  const keys = [...new Set([...later.keys(), ...earlier.keys()])];
  const show = (text: string): string => clip((after ?? before)?.show?.(text) ?? text, MAX_TEXT);
  const rows = keys.slice(0, MAX_ROWS).map((key): StoreRow => {
    const change = !later.has(key) ? 'gone' : later.get(key) === earlier.get(key) ? undefined : 'changed';
    return { key: show(key), value: show(later.get(key) ?? (earlier.get(key) as string)), change };
  });
  return { title, notes: after?.notes ?? [], rows, more: keys.length - rows.length };
}

const source: PanelSource<StoresData> = {
  id: 'stores',
  tab: () => 'Browser stores',
  order: 11,
  appliesTo: ({ frames }: Trace) =>
    originsOf(frames[0].state).some((id) => frames.some(({ state }) => storesOf(state, id).size > 0)),
  compute({ frames }, frame) {
    const { state } = frames[frame];
    return originsOf(state).map((id) => {
      const [before, after] = [frames[Math.max(frame - 1, 0)].state, state].map((one) => storesOf(one, id));
      const titles = [...new Set([...after.keys(), ...before.keys()])];
      const host = hostOf(id) ?? 'The default host';
      return { host, stores: titles.map((title) => compared(title, before.get(title), after.get(title))) };
    });
  },
};

export default source;
