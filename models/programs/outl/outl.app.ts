import assert from 'node:assert';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { VerifyArgument } from 'weft-testbed/programs';
import { prune, publish, survey } from './snapshots.ts';

const FOLDER = '/snapshots';

export async function seed(): Promise<void> {
  await mkdir(FOLDER);
  await publish(FOLDER, 'a', { cutoff: 1 });
  await publish(FOLDER, 'b', { cutoff: 2 });
  // So that a new file has another stamp.
  await sleep(3_600_000);
}

export const write = (): Promise<void> => publish(FOLDER, 'a', { cutoff: 3 });

export const sweep = async (): Promise<void> => prune(await survey(FOLDER));

export async function verify({ params }: VerifyArgument): Promise<void> {
  const names = await readdir(FOLDER);
  assert(names.length > 0, 'the sweeps have emptied the directory');
  if (params.guarantee === 'keeps-a-usable-snapshot') return;
  // No survey finds the best snapshot droppable, so a sweep that deletes it has not judged it.
  const text = await readFile(`${FOLDER}/snap-a.bin`, 'utf8').catch(() => '');
  assert(text.includes('3'), 'a sweep has deleted a snapshot that it never judged');
}
