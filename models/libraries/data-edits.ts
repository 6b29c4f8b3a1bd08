import type { Choice } from '../../sim/index.ts';
import type { Objects } from '../kit/objects/datatype.ts';
import type { Replica } from '../kit/replica/datatype.ts';
import type { Data, DataEdit } from './adapters/adapter.ts';
import type { LibraryParams } from './params.ts';
import { readOf } from './reads.ts';

type Path = DataEdit['path'];

/** Each map and list, outermost first. */
function containersOf(data: Data, path: Path = []): { path: Path; data: object }[] {
  if (typeof data === 'number') return [];
  const inner = Object.entries(data).flatMap(([key, part]) =>
    containersOf(part, [...path, Array.isArray(data) ? Number(key) : key]),
  );
  return [{ path, data }, ...inner];
}

export function dataChoices({ keys, depth }: LibraryParams): Record<DataEdit['kind'], Choice<Replica<Objects>>> {
  const within = (
    isList: boolean,
    options: (places: string[], values: Data[]) => object[],
  ): Choice<Replica<Objects>> => ({
    options({ context: { durable, settings } }) {
      // A number that no other edit writes, so that a read shows which one won.
      const fresh = 1 + settings.slot + settings.replicas * durable.vector[settings.slot];
      return containersOf(readOf(durable.base.copy).data ?? {})
        .filter(({ data }) => Array.isArray(data) === isList)
        .flatMap(({ path, data }) =>
          options(Object.keys(data), path.length < depth ? [fresh, {}, []] : [fresh]).map((option) => ({
            path,
            ...option,
          })),
        );
    },
  });
  return {
    set: within(false, (_, values) => values.flatMap((value) => keys.map((key) => ({ key, value })))),
    unset: within(false, (present) => present.map((key) => ({ key }))),
    add: within(true, (items, values) =>
      values.flatMap((value) => [...items, ''].map((_, index) => ({ index, value }))),
    ),
    remove: within(true, (items) => items.map((_, index) => ({ index }))),
  };
}

export function dataEditText(edit: DataEdit): string {
  const place = [...edit.path, 'key' in edit ? edit.key : edit.index]
    .map((part, index) => (typeof part === 'number' ? `[${part}]` : `${index > 0 ? '.' : ''}${part}`))
    .join('');
  if (!('value' in edit)) return `${edit.kind}s ${place}`;
  const value = typeof edit.value === 'number' ? edit.value : `a new ${Array.isArray(edit.value) ? 'list' : 'map'}`;
  return edit.kind === 'set' ? `sets ${place} to ${value}` : `adds ${value} at ${place}`;
}
