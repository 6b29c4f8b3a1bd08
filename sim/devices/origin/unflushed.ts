// A browser reports a write before it is on the disk, unless a transaction asks for strict durability. So a power loss
// can undo the latest writes, though never a part of one.
import type { Fault } from '../device.ts';
import type { HostContext } from '../host/host.ts';
import { count } from '../wording.ts';

/** Some data, and what it was before each write that is not yet on the disk, the latest first. */
export interface Versions<TData> {
  readonly data: TData;
  readonly earlier: readonly TData[];
}

/** The earlier versions are forgotten where no fault to come could bring one back, which merges states. */
export function written<TData>(
  { lossesLeft }: HostContext,
  before: Versions<TData>,
  data: TData,
  isFlushed = false,
): Versions<TData> {
  return { data, earlier: lossesLeft > 0 && !isFlushed ? [before.data, ...before.earlier] : [] };
}

/** For a write's footprint. While the power can fail, the order of any two writes decides which can be lost alone. */
export const orderOfWrites = ({ lossesLeft }: HostContext, field: string): string[] =>
  lossesLeft > 0 ? [`order of ${field}`] : [];

/** The part that one field of a context takes in a power loss. In a scenario, `option` counts the writes that are lost. */
export function losing<TField extends string, TData>(
  field: TField,
  option: string,
  noun: string,
): Fault<Record<TField, Versions<TData>>> {
  return {
    options: ({ [field]: { earlier } }) => [{}, ...earlier.map((_, index) => ({ [option]: index + 1 }))],
    strike({ [field]: { data, earlier } }, { [option]: lost = 0 }) {
      const kept: Versions<TData> = { data: [data, ...earlier][lost as number], earlier: [] };
      return { set: { [field]: kept } as Record<TField, Versions<TData>> };
    },
    footprint: { crashes: true },
    describe({ [field]: { data, earlier } }, after) {
      const lost = [data, ...earlier].findIndex((one) => JSON.stringify(one) === JSON.stringify(after[field].data));
      return lost > 0 ? `it undoes the last ${count(lost, noun)}` : '';
    },
  };
}
