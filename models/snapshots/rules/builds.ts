import { type Body, decodes, type Snapshot } from './snapshot.ts';

export const FIRST_SCHEMA = 1;

/** outl parses a body before it looks at the version, so it knows a newer one as such only if it still parses. */
export const NEWER_SCHEMAS = ['parses', 'does-not-parse'] as const;

/** One version of the program. It reads and writes one schema. */
export interface Build {
  readonly schema: number;
  readonly newerSchema: (typeof NEWER_SCHEMAS)[number];
}

export const FIRST_BUILD: Build = { schema: FIRST_SCHEMA, newerSchema: 'parses' };

export function schemaOf({ schema = FIRST_SCHEMA }: Snapshot): number {
  return schema;
}

export function inSchema(snapshot: Snapshot, schema = FIRST_SCHEMA): Snapshot {
  return schema === FIRST_SCHEMA ? snapshot : { ...snapshot, schema };
}

/** What a body is to this build's decoder. */
export function decodedBy(build: Build, body: Body): Body {
  if (!decodes(body) || schemaOf(body) === build.schema) return body;
  if (schemaOf(body) < build.schema) return { kind: 'older-schema' };
  return build.newerSchema === 'parses' ? { kind: 'newer-schema', cutoff: body.cutoff } : { kind: 'newer-undecodable' };
}
