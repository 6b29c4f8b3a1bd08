import { readdirSync } from 'node:fs';
import { extname } from 'node:path';
import type { Trace } from '../kernel/trace.ts';
import type { Annotator } from '../present/diagram/annotations.ts';
import { toSvg } from '../present/export/svg.ts';

// Found by path, as built-in models are: sim knows no particular panel.
const PANELS = new URL('../../viz/panels/', import.meta.url);
const SOURCE_SUFFIX = `.source${extname(import.meta.url)}`;

/** The diagram as the viewer draws it, with the cuts, stragglers and crashes that a model's panel adds. */
export async function toAnnotatedSvg(trace: Trace, title?: string): Promise<string> {
  const files = readdirSync(PANELS, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith(SOURCE_SUFFIX),
  );
  const sources: Annotator[] = await Promise.all(
    files.sort().map(async (file) => (await import(new URL(file, PANELS).href)).default),
  );
  const annotations = sources.flatMap((source) => (source.appliesTo(trace) && source.annotate?.(trace)) || []);
  return toSvg(trace, title, annotations);
}
