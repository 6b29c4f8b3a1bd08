import { z } from 'zod';
import { messageOf, resolveName, WeftError } from './errors.ts';

export type Path = readonly PropertyKey[];

/** Bad data, with the place in it, so that whoever read the data can point into its file. */
export class InputError extends WeftError {
  readonly path: Path;

  /** `key` is one that should not be there: part of the place, but not of the message's prefix. */
  constructor(path: Path, message: string, key?: string) {
    super(path.length > 0 ? `${z.core.toDotPath([...path])}: ${message}` : message, {
      code: key === undefined ? 'bad-input' : 'unknown-name',
    });
    this.path = key === undefined ? path : [...path, key];
  }
}

export type Shape = z.core.JSONSchema.JSONSchema;

const shapes = new WeakMap<z.ZodType, Shape>();

/** What a schema takes, as JSON Schema. */
export function shapeOf(schema: z.ZodType): Shape {
  const shape = shapes.get(schema) ?? z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  shapes.set(schema, shape);
  return shape;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function nameAt(path: Path, what: string, name: string, valid: readonly string[]): string {
  try {
    return resolveName(what, name, valid);
  } catch (error) {
    throw new InputError(path, messageOf(error), name);
  }
}

function constantsOf(shape: Shape): unknown[] | undefined {
  return shape.enum ?? (shape.const === undefined ? undefined : [shape.const]);
}

/** A shape's unions and references, opened up. */
function alternativesOf(shape: unknown, root: Shape): Shape[] {
  if (!isRecord(shape)) return [{}];
  const { $ref, anyOf, oneOf } = shape as Shape;
  if ($ref) return alternativesOf($ref === '#' ? root : root.$defs?.[$ref.replace('#/$defs/', '')], root);
  return (anyOf ?? oneOf)?.flatMap((branch) => alternativesOf(branch, root)) ?? [shape];
}

function takes(shape: Shape, type: string): boolean {
  return shape.type === undefined || [shape.type].flat().some((own) => own === type);
}

function spellWord(word: string, alternatives: Shape[], path: Path): unknown {
  if (alternatives.some((shape) => takes(shape, 'string') && !constantsOf(shape))) return word;
  const values = alternatives.flatMap((shape) => constantsOf(shape) ?? (takes(shape, 'boolean') ? [true, false] : []));
  const words = values.filter((value) => typeof value !== 'number');
  if (words.length === 0) return word;
  const name = nameAt(path, 'value', word, [...new Set(words.map(String))]);
  return words.find((value) => String(value) === name);
}

/** The alternatives that the record's tag selects, if they are told apart by one. */
function selectByTag(record: Record<string, unknown>, alternatives: Shape[], root: Shape, path: Path): Shape[] {
  const tagsOf = (shape: Shape, key: string): Shape[] => alternativesOf(shape.properties?.[key], root);
  const key = Object.keys(alternatives[0].properties ?? {}).find((name) =>
    alternatives.every((shape) => tagsOf(shape, name).every(constantsOf)),
  );
  const given = Object.entries(record).find(([name]) => name.toLowerCase() === key?.toLowerCase())?.[1];
  if (key === undefined || typeof given !== 'string') return alternatives;
  const tags = alternatives.flatMap((shape) => tagsOf(shape, key));
  const tag = spellWord(given, tags, [...path, key]);
  return alternatives.filter((shape) => tagsOf(shape, key).some((option) => constantsOf(option)?.includes(tag)));
}

function spellRecord(record: Record<string, unknown>, shape: Shape, root: Shape, path: Path, noun: string): unknown {
  const keyNames = constantsOf(alternativesOf(shape.propertyNames, root)[0]);
  const isOpen = !keyNames && (shape.additionalProperties || !shape.properties);
  const names = keyNames?.map(String) ?? Object.keys(shape.properties ?? {});
  const spelled = new Map<string, unknown>();
  for (const [key, value] of Object.entries(record)) {
    if (value === undefined) continue;
    const name = isOpen ? key : nameAt(path, path.length === 0 ? noun : 'key', key, names);
    if (spelled.has(name)) throw new InputError([...path, name], 'Given twice, in different letter cases.');
    const inner = names.includes(name) ? shape.properties?.[name] : undefined;
    spelled.set(name, spell(value, inner ?? shape.additionalProperties, root, [...path, name], noun));
  }
  return Object.fromEntries(spelled);
}

function spell(value: unknown, shape: unknown, root: Shape, path: Path, noun: string): unknown {
  if (!isRecord(shape)) return value;
  const alternatives = alternativesOf(shape, root);
  if (typeof value === 'string') return spellWord(value, alternatives, path);
  if (typeof value !== 'object' || value === null) return value;
  let fitting = alternatives.filter((option) => takes(option, isRecord(value) ? 'object' : 'array'));
  if (fitting.length === 0 || fitting.some((option) => option.type === undefined)) return value;
  if (isRecord(value) && fitting.length > 1) fitting = selectByTag(value, fitting, root, path);
  const refusals: unknown[] = [];
  for (const option of fitting) {
    try {
      if (isRecord(value)) return spellRecord(value, option, root, path, noun);
      return (value as unknown[]).map((item, index) =>
        spell(item, option.prefixItems?.[index] ?? option.items, root, [...path, index], noun),
      );
    } catch (error) {
      refusals.push(error);
    }
  }
  throw refusals[0];
}

/**
 * Respells keys and enumerated values as the schema has them, and refuses those that it lacks, at any depth.
 * Zod alone would drop a mistyped key in silence. `noun` is what a top-level key is called.
 */
export function respell<TValue>(schema: z.ZodType, value: TValue, noun: string): TValue {
  const root = shapeOf(schema);
  return spell(value, root, root, [], noun) as TValue;
}

/** Inside a union, the complaint that got furthest is the one about what the writer meant. */
function deepest(issue: z.core.$ZodIssue): { path: Path; message: string } {
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return issue;
  const branches = issue.errors.map(([first]) => first);
  const fitting = branches.filter(({ path, code }) => path.length > 0 || code !== 'invalid_type').map(deepest);
  if (fitting.length === 0) {
    const types = new Set(branches.flatMap((branch) => (branch.code === 'invalid_type' ? [branch.expected] : [])));
    return { path: issue.path, message: `Invalid input: expected ${[...types].join(' or ')}` };
  }
  const furthest = fitting.reduce((best, branch) => (branch.path.length > best.path.length ? branch : best));
  return { path: [...issue.path, ...furthest.path], message: furthest.message };
}

function clarify(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined) return 'Required, but missing';
  if (typeof issue.input === 'object') return undefined;
  const given = JSON.stringify(String(issue.input).slice(0, 40));
  if (issue.expected === 'string') return `Expected a string: write ${given}, with the double quotes`;
  if (issue.expected === 'array' && typeof issue.input === 'string') return `Expected a list, such as [${given}]`;
  return undefined;
}

export function validate<TOutput>(schema: z.ZodType<TOutput, unknown>, value: unknown): TOutput {
  const result = schema.safeParse(value, { error: clarify });
  if (result.success) return result.data;
  const { path, message } = deepest(result.error.issues[0]);
  throw new InputError(path, message.replace(/(?<![.?!])$/, '.'));
}
