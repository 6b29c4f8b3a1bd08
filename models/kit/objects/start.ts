import { WeftError } from '../../../sim/index.ts';
import type { Encoded } from './codec.ts';
import type { Start } from './datatype.ts';
import type { Copy, DocumentCall, Documents } from './documents.ts';

/** A peer before the first makes the starting document by these edits. The replicas get it as they would from any peer. */
export function startOf(documents: Documents, firstPeer: number, params: Encoded, edits: readonly Encoded[]): Start {
  if (edits.length === 0) return { params, seed: [], updates: [] };
  const opened = (peer: number): Copy => documents.open({ peer, compacts: false, params });
  let author = opened(firstPeer - 1);
  const call = (entry: DocumentCall): Encoded[] => {
    const { copy, result } = documents.apply(author, entry);
    if (copy.failure) throw new WeftError(`The starting document cannot ${copy.failure.task}: ${copy.failure.message}`);
    author = copy;
    return result === null ? [] : [result];
  };
  const seed = edits.flatMap((edit) => call(['edit', edit]));
  const summary = documents.type.summary && documents.apply(opened(firstPeer), ['summary']).result;
  const updates = summary === undefined ? seed : call(['delta', summary ?? undefined]);
  if (updates.length === 0) throw new WeftError('The edits of the starting document gave no update.');
  return { params, seed, updates };
}
