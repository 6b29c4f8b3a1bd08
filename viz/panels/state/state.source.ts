import type { Trace, Violation } from '../../../sim/viewer.ts';
import {
  brief,
  changesIn,
  fieldsOf,
  labelOf,
  membersOf,
  type Reads,
  readsOf,
  signalText,
  spellAddress,
  spellState,
} from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';

const MAX_MESSAGES = 12;
const MAX_CHANGES = 3;
const ROOM = { brief: 44, whole: 1500 };

export interface StateField {
  readonly name: string;
  readonly value: string;
  /** More of the value, if there is more. */
  readonly whole?: string;
  /** What this step did to it. */
  readonly changes: readonly string[];
  readonly read: boolean;
}

export interface MemberRow {
  readonly id: string;
  readonly isChild: boolean;
  readonly acted: boolean;
  readonly state: string;
  /** Its state before this step, if that was another. */
  readonly was?: string;
  readonly stateRead: boolean;
  readonly signals: readonly string[];
  readonly fields: readonly StateField[];
}

export interface StateData {
  /** Empty until a start has been picked. */
  readonly rows: readonly MemberRow[];
  readonly inFlight: readonly string[];
  /** The broken property whose reads are marked. */
  readonly property?: string;
}

const knownReads = new WeakMap<Violation, Reads | undefined>();

function cachedReads(trace: Trace, violation: Violation): Reads | undefined {
  if (!knownReads.has(violation)) knownReads.set(violation, readsOf(trace, violation));
  return knownReads.get(violation);
}

function atMost(items: readonly string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items];
}

function rowsOf({ frames, system }: Trace, frame: number, reads: Reads | undefined): MemberRow[] {
  const { state, record, actors } = frames[frame];
  const hadStarted = record && system.hasStarted(frames[frame - 1].vector);
  const before = new Map(membersOf(hadStarted ? record.before : state).map((member) => [member.id, member]));
  return membersOf(state).map(({ id, value, context, status }) => {
    const earlier = before.get(id);
    const [was, is] = [fieldsOf((earlier ?? { context }).context), fieldsOf(context)];
    const fields = [...new Set([...is.keys(), ...was.keys()])].map((name): StateField => {
      const [short, whole] = [ROOM.brief, ROOM.whole].map((room) => brief(is.get(name), room));
      const changes = changesIn('', was.get(name), is.get(name)).map((change) => change.replace(/^[.: ]+/, ''));
      const read = reads?.fields.get(id)?.has(name) === true;
      return {
        name,
        value: short,
        whole: whole === short ? undefined : whole,
        changes: atMost(changes, MAX_CHANGES),
        read,
      };
    });
    const [from, to] = [earlier ? spellState(earlier.value) : 'not running', spellState(value)];
    return {
      id: spellAddress(id),
      isChild: !state.ids.includes(id),
      acted: actors.includes(id),
      state: `${to}${status === 'done' ? ' (final)' : ''}`,
      was: from === to ? undefined : from,
      stateRead: reads?.states.has(id) === true,
      signals: (record?.signals ?? system.initialSignals).filter(({ actor }) => actor === id).map(signalText),
      fields,
    };
  });
}

const source: PanelSource<StateData> = {
  id: 'state',
  tab: () => 'State',
  order: 50,
  appliesTo: () => true,
  compute(trace, frame, lead) {
    const { system, frames } = trace;
    if (!system.hasStarted(frames[frame].vector)) return { rows: [], inFlight: [] };
    const reads = lead && cachedReads(trace, lead);
    const inFlight = frames[frame].state
      .inFlight()
      .map(
        ({ from, to, message, lost }) => `${from} → ${to}: ${labelOf(system.network, message)}${lost ? ' (lost)' : ''}`,
      );
    return {
      rows: rowsOf(trace, frame, reads),
      inFlight: atMost(inFlight, MAX_MESSAGES),
      property: reads && lead.property,
    };
  },
};

export default source;
