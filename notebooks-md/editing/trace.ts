import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { messageOf, WeftError } from '../../sim/model/errors.ts';

/** Positions and counts are in code points. */
export type Patch = readonly [position: number, deleteCount: number, text: string, ...rest: unknown[]];

export interface EditingTrace {
  readonly startContent: string;
  /** Unknown for the first part of a trace. */
  readonly endContent?: string;
  readonly patches: readonly Patch[];
}

const count = z.int().min(0);
const FORMAT = z.object({
  startContent: z.string(),
  endContent: z.string(),
  txns: z.array(z.object({ patches: z.array(z.tuple([count, count, z.string()], z.unknown())) })),
});
/** There, a position counts from the merge of a transaction's parents, so the patches cannot be applied in a row. */
const CONCURRENT = z.object({ kind: z.string().regex(/^concurrent$/i) });
const MAX_BYTES = 256 * 2 ** 20;

function readJson(path: string): unknown {
  try {
    const bytes = readFileSync(path);
    const unpacked = /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
    return JSON.parse(new TextDecoder().decode(unpacked));
  } catch (error) {
    throw new WeftError(`${path}: ${messageOf(error)}`, { cause: error });
  }
}

/** Reads a `.json` or `.json.gz` file in the sequential format of josephg/editing-traces. */
export function readTrace(path: string): EditingTrace {
  const json = readJson(path);
  if (CONCURRENT.safeParse(json).success) {
    throw new WeftError(
      `${path} is a concurrent editing trace, and only sequential ones are replayed. ` +
        'josephg/editing-traces has a flattened copy of each: sequential_traces/NAME_flat.json.gz.',
    );
  }
  const { data, error } = FORMAT.safeParse(json);
  if (error) {
    const [{ path: place, message }] = error.issues;
    throw new WeftError(`${path} is no editing trace: at "${place.join('.')}": ${message}`);
  }
  const { startContent, endContent, txns } = data;
  return { startContent, endContent, patches: txns.flatMap(({ patches }) => patches) };
}
