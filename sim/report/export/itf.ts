import { speciesOf, Token, toJson } from '../../kernel/codec.ts';
import type { Frame, Trace } from '../../kernel/trace.ts';

// ITF has no null and no float. Both become variants, the first as Quint spells an empty option.
const NONE = { tag: 'None', value: { '#tup': [] } };

/** A reader would take such a record for a variant, or for one of the `#` forms. */
function isAmbiguous(keys: readonly string[]): boolean {
  const isVariant = keys.includes('tag') && keys.every((key) => key === 'tag' || key === 'value');
  return isVariant || keys.some((key) => key.startsWith('#'));
}

export function itfValue(value: unknown): unknown {
  if (value === null || value === undefined) return NONE;
  if (typeof value === 'number' && !Number.isInteger(value)) return { tag: 'Float', value: String(value) };
  if (typeof value === 'number' || typeof value === 'bigint') return { '#bigint': BigInt(value).toString() };
  if (typeof value !== 'object') return value;
  if (value instanceof Set) return { '#set': [...value].map(itfValue) };
  if (value instanceof Map) return { '#map': [...value].map((entry) => entry.map(itfValue)) };
  if (value instanceof Token || speciesOf(value)) return itfValue(toJson(value));
  if (Array.isArray(value)) return value.map(itfValue);
  const entries = Object.entries(value).map(([key, field]) => [key, itfValue(field)]);
  return isAmbiguous(Object.keys(value)) ? { '#map': entries } : Object.fromEntries(entries);
}

function variablesOf({ state, record }: Frame, parents: ReadonlySet<string>): Record<string, unknown> {
  const actors = state.ids.map((id) => {
    const { value, context, status, children } = state.actor(id);
    const inner = children.map(
      (child) => [child.id, { state: child.value, context: child.context, status: child.status }] as const,
    );
    const name = /^#|::/.test(id) ? `actor::${id}` : id;
    return [
      name,
      itfValue({ state: value, context: context ?? {}, status, ...(parents.has(id) && { children: new Map(inner) }) }),
    ];
  });
  return {
    ...Object.fromEntries(actors),
    'weft::inFlight': itfValue(state.inFlight()),
    'weft::partitions': { '#set': state.partitions().map(itfValue) },
    'weft::step': itfValue({ actor: record?.step.actor ?? '', with: record?.step.with ?? {} }),
    'mbt::actionTaken': record?.step.do ?? 'init',
  };
}

/** The Informal Trace Format of Apalache and Quint: a variable for each actor, and some for the network and the step. */
export function toItf(trace: Trace, title?: string): string {
  // A variable has one type in all states, so an actor that ever has children always lists them.
  const parents = new Set(
    trace.frames.flatMap(({ state }) => state.ids.filter((id) => state.actor(id).children.length > 0)),
  );
  const states = trace.frames.map((frame) => variablesOf(frame, parents));
  const meta = { format: 'ITF', source: trace.configuration.model.name, description: title };
  return `${JSON.stringify({ '#meta': meta, vars: Object.keys(states[0]), states, loop: trace.loop })}\n`;
}
