// The snapshot cache of outl's RFC 0258, as one would write it for Node.
import { open, readdir, readFile, rename, stat, unlink } from 'node:fs/promises';
import { join } from 'node:path';

export interface Snapshot {
  /** The greatest clock reading that it covers. */
  readonly cutoff: number;
}

export interface Candidate {
  readonly path: string;
  readonly stamp: string;
  /** Undefined if the file does not decode. */
  readonly snapshot: Snapshot | undefined;
}

function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function stampOf(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(unlessGone);
  return found && `${found.size} ${found.mtimeMs}`;
}

function decode(text: string): Snapshot | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export async function publish(folder: string, actor: string, snapshot: Snapshot): Promise<void> {
  const path = join(folder, `snap-${actor}.bin`);
  const scratch = `${path}.${process.pid}.tmp`;
  const file = await open(scratch, 'w');
  await file.writeFile(JSON.stringify(snapshot));
  await file.sync();
  await file.close();
  await rename(scratch, path);
}

/** The snapshots that may go: all but the best that decodes. */
export async function survey(folder: string): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const name of (await readdir(folder)).filter((entry) => entry.endsWith('.bin'))) {
    const path = join(folder, name);
    // The stamp comes first, so that it is never newer than the bytes that are judged.
    const stamp = await stampOf(path);
    const text = await readFile(path, 'utf8').catch(unlessGone);
    if (stamp !== undefined && text !== undefined) candidates.push({ path, stamp, snapshot: decode(text) });
  }
  const rank = ({ snapshot }: Candidate): number => snapshot?.cutoff ?? -1;
  const best = candidates.toSorted((first, second) => rank(first) - rank(second)).at(-1);
  return candidates.filter((candidate) => candidate !== best || !best.snapshot);
}

/** Deletes each file that has not changed since the survey. */
export async function prune(droppable: readonly Candidate[]): Promise<void> {
  for (const { path, stamp } of droppable) {
    if ((await stampOf(path)) === stamp) await unlink(path).catch(unlessGone);
  }
}
