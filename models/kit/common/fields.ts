import { WeftError } from '../../../sim/index.ts';

interface Fields {
  readonly data: readonly string[];
  /** Functions, like `optional`. */
  readonly required?: readonly string[];
  readonly optional: readonly string[];
}

/** Models are loaded without a type check, and a mistyped `compact` that was passed over would check nothing. */
export function requireFields(where: string, definition: object, { data, required = [], optional }: Fields): void {
  const given = (definition ?? {}) as Record<string, unknown>;
  const valid = [...data, ...required, ...optional];
  const unknown = Object.keys(given).find((name) => !valid.includes(name));
  if (unknown !== undefined) throw new WeftError(`${where}: unknown field "${unknown}". Valid: ${valid.join(', ')}.`);
  const needed = [...required, ...optional.filter((name) => given[name] !== undefined)];
  const wrong = needed.find((name) => typeof given[name] !== 'function');
  if (wrong !== undefined) throw new WeftError(`${where}: "${wrong}" must be a function.`);
}
