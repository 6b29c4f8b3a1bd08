import assert from 'node:assert';
import { randomBytes } from 'node:crypto';
import type { ProcessArgument, VerifyArgument } from 'weft-testbed/programs';
import { ID, load, open, set } from './storage.ts';

/** A small document is one snapshot. A large one gets an incremental chunk too, big enough to be due for compaction. */
export async function seed(argument: ProcessArgument): Promise<void> {
  const storage = open(argument);
  const doc = argument.params.large ? set(null, 'padding', randomBytes(1100)) : null;
  if (doc) await storage.saveDoc(ID, doc);
  await storage.saveDoc(ID, set(doc, 'seed', doc ? randomBytes(1500) : true));
}

export async function write(argument: ProcessArgument): Promise<boolean> {
  const storage = open(argument);
  const doc = await load(storage);
  if (doc) await storage.saveDoc(ID, set(doc, argument.id));
  return doc !== null;
}

export async function read(argument: ProcessArgument): Promise<void> {
  const doc = await load(open(argument));
  assert(doc, 'the load finds no document');
  assert(doc.seed, 'the load gives an older document than the stored one');
}

export async function verify(argument: VerifyArgument): Promise<void> {
  const saved = Object.keys(argument.results).filter((id) => argument.results[id].value);
  const doc = await load(open(argument));
  for (const field of ['seed', ...saved]) assert(doc?.[field], `the change by ${field} is lost`);
}
