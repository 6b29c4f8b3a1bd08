import assert from 'node:assert';
import { readFile, writeFile } from 'node:fs/promises';
import { Writer } from 'steno';
import type { ProcessArgument, VerifyArgument } from 'weft-testbed/programs';
import writeFileAtomic from 'write-file-atomic';

export const seed = (): Promise<void> => writeFile('/db.json', 'old');

export function save({ params }: ProcessArgument): Promise<void> {
  return params.library === 'steno' ? new Writer('/db.json').write('new') : writeFileAtomic('/db.json', 'new');
}

export async function verify({ params, results }: VerifyArgument): Promise<void> {
  const text = await readFile('/db.json', 'utf8');
  assert(text === 'old' || text === 'new', `the file holds "${text}"`);
  if (params.durable && results.writer.status === 'returned') assert(text === 'new', 'an acknowledged write is undone');
}
