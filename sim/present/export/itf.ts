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
  if (Array.isArray(value)) return Array.from(value, itfValue);
  if (typeof value !== 'object') return value;
  const entries = Object.entries(value).map(([key, field]) => [key, itfValue(field)]);
  return isAmbiguous(Object.keys(value)) ? { '#map': entries } : Object.fromEntries(entries);
}

function variablesOf({ state, record }: Frame): Record<string, unknown> {
  const actors = state.ids.map((id) => {
    const { value, context, status } = state.actor(id);
    const name = /^#|::/.test(id) ? `actor::${id}` : id;
    return [name, itfValue({ state: value, context: context ?? {}, status })];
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
  const states = trace.frames.map(variablesOf);
  const meta = { format: 'ITF', source: trace.configuration.model.name, description: title };
  return `${JSON.stringify({ '#meta': meta, vars: Object.keys(states[0]), states, loop: trace.loop })}\n`;
}
