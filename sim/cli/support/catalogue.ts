import { configure } from '../../model/configure.ts';
import { isRecord, type Shape, shapeOf } from '../../model/input.ts';
import type { AnyModel, Preset } from '../../model/model.ts';
import { columns, printable } from '../../model/printable.ts';
import type { Property } from '../../model/properties.ts';
import { indent } from '../../report/print.ts';

interface Named {
  name: string;
  description?: string;
}

interface Description extends Named {
  parameters: (Named & { type: string; default: unknown })[];
  presets: (Named & Preset)[];
  /** `preset`: the property is absent at the default parameters, and this preset has it. */
  properties: (Named & Pick<Property, 'kind' | 'optIn'> & { preset?: string })[];
}

function typeOf(option: unknown): string {
  const shape: Shape = isRecord(option) ? option : {};
  const { type, minimum = -Infinity, maximum = Infinity, anyOf = shape.oneOf } = shape;
  if (anyOf) return [...new Set(anyOf.map(typeOf))].join(' | ');
  if (shape.enum || shape.const !== undefined) return (shape.enum ?? [shape.const]).map(String).join(' | ');
  if (type === 'array') return `list of ${typeOf(shape.items)}`;
  if (shape.properties) return `{ ${Object.keys(shape.properties).join(', ')} }`;
  if (type !== 'integer' && type !== 'number') return String(type ?? 'any');
  const from = minimum > Number.MIN_SAFE_INTEGER ? ` from ${minimum}` : '';
  return `${type}${from}${maximum < Number.MAX_SAFE_INTEGER ? ` up to ${maximum}` : ''}`;
}

export function describeModel(model: AnyModel): Description {
  const presets = Object.entries(model.presets ?? {}).map(([name, preset]) => ({ name, ...preset }));
  const { params } = configure(model);
  const properties = new Map<string, Description['properties'][number]>();
  for (const preset of [undefined, ...presets.map(({ name }) => name)]) {
    for (const { name, kind, optIn, description } of configure(model, { preset }).properties) {
      if (!properties.has(name)) properties.set(name, { name, kind, optIn, description, preset });
    }
  }
  const parameters = Object.entries(shapeOf(model.params).properties ?? {}).map(([name, shape]) => ({
    name,
    type: typeOf(shape),
    default: params[name],
    description: typeof shape === 'object' ? shape.description : undefined,
  }));
  return {
    name: model.name,
    description: model.description,
    parameters,
    presets,
    properties: [...properties.values()],
  };
}

/** Each entry's facts beside its name, and its description below them. */
function section(title: string, entries: [name: string, facts: string, description?: string][]): string[] {
  const rows = entries.flatMap(([name, facts, description]) => [
    [name, facts],
    ...(description ? [['', description]] : []),
  ]);
  return rows.length > 0 ? ['', title, ...columns(rows).map(indent)] : [];
}

export function printModel({ name, description, parameters, presets, properties }: Description): string {
  return [
    printable(description ? `${name}: ${description}` : name),
    ...section(
      'Parameters (--set key=value)',
      parameters.map((own) => [
        own.name,
        `${own.type} (default ${JSON.stringify(own.default) ?? 'none'})`,
        own.description,
      ]),
    ),
    ...section(
      'Presets (--preset NAME)',
      presets.map((own) => [own.name, own.description]),
    ),
    ...section(
      'Properties (--only NAME)',
      properties.map((own) => [
        own.name,
        [own.kind, own.optIn && 'opt-in', own.preset && `with preset ${own.preset}`].filter(Boolean).join(', '),
        own.description,
      ]),
    ),
  ].join('\n');
}

export function printModelList(models: readonly Named[]): string {
  return columns(models.map(({ name, description = '' }) => [name, description])).join('\n');
}
