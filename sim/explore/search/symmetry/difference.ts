import { type Fields, hasParts, toJson } from '../../../kernel/codec.ts';
import type { System } from '../../../kernel/system.ts';

const shown = (value: unknown): string => JSON.stringify(value)?.slice(0, 120) ?? 'absent';

function firstDifference(expected: unknown, actual: unknown, path: string): string | undefined {
  if (shown(expected) === shown(actual) && JSON.stringify(expected) === JSON.stringify(actual)) return undefined;
  const opens = hasParts(expected) && hasParts(actual) && !Array.isArray(expected) && !Array.isArray(actual);
  if (opens) {
    return Object.keys({ ...expected, ...actual })
      .map((key) => firstDifference((expected as Fields)[key], (actual as Fields)[key], path ? `${path}.${key}` : key))
      .find(Boolean);
  }
  const reordered =
    Array.isArray(expected) &&
    Array.isArray(actual) &&
    `${expected.map(shown).sort()}` === `${actual.map(shown).sort()}`;
  const remedy = reordered ? ' (a list of actor ids in a fixed order needs canonical(), or a record)' : '';
  return `${path} is ${shown(actual)}, where the exchange gives ${shown(expected)}${remedy}`;
}

/** Names the actor, the field and the two values in which a local state differs from the one that symmetry asks for. */
export function differenceAt(system: System, slot: number, expected: number, actual: number): string {
  const { id, locals } = system.components[slot];
  const [wanted, found] = [expected, actual].map((local) => {
    if (local < 0) return { state: 'as it was, with the event not taken' };
    const { control, context, hidden } = locals[local];
    return toJson({ state: control.value, context, ...hidden }, true);
  });
  const owner = system.actors.includes(system.components[slot]) ? `${id}'s` : `in the inbox of ${id},`;
  return `${owner} ${firstDifference(wanted, found, '') ?? 'history differs'}`;
}
