import type { Certificate } from '../kit/protocol/certification.ts';
import { covers, includes, meet, type Vector } from '../kit/protocol/vector.ts';
import type { Edit, MarkType } from './adapters/adapter.ts';
import { type Copy, type Documents, emptyCopy, type Update } from './documents.ts';
import type { Stamp } from './messages.ts';
import { textOf } from './reads.ts';

export interface Rules {
  /** Whether a replica's document is created as one that may drop history. */
  readonly compacts: boolean;
  readonly resends: boolean;
  /** Where to compact, given a certificate and the ops that the replica has. */
  cut(certificate: Certificate<Stamp>, ops: readonly Stamp[]): Vector;
  compact(documents: Documents, copy: Copy, settled: readonly Update[]): Copy;
}

/**
 * The largest part of a certified cut that every op outside that part has seen. A library cannot be told of declared
 * ops, so the cut steps back behind them, and then behind any op that this leaves concurrent with it.
 */
export function stableCut({ cut, declared }: Certificate<Stamp>, ops: readonly Stamp[]): Vector {
  const known = [...ops, ...declared];
  for (let stable = cut; ; ) {
    const concurrent = known.find((op) => !includes(stable, op) && !covers(op.past, stable));
    if (!concurrent) return stable;
    stable = meet(stable, concurrent.past);
  }
}

/** Above every replica's own peer id. */
const FRESH_PEERS = 16;

/** Types what the document shows into a new one, which shares no history with its peers. */
function retype(documents: Documents, { peer, read }: Copy): Copy {
  const marks = read.flatMap((span, index) => {
    const from = textOf(read.slice(0, index)).length;
    return span.marks.map(
      (mark): Edit => ({ kind: 'mark', from, to: from + span.text.length, mark: mark as MarkType }),
    );
  });
  const edits: Edit[] = [{ kind: 'insert', at: 0, text: textOf(read) }, ...marks];
  return edits.reduce((copy, edit) => documents.apply(copy, { edit }).copy, emptyCopy(peer + FRESH_PEERS, true));
}

const SOUND: Rules = {
  compacts: true,
  resends: true,
  cut: stableCut,
  compact: (documents, copy, settled) => documents.apply(copy, { compact: settled }).copy,
};

const FLAWS = {
  'ignore-in-flight': { cut: ({ cut }) => cut },
  retype: { compact: retype },
  'keep-everything': { compacts: false, compact: (_, copy) => copy },
  'no-resend': { resends: false },
} satisfies Record<string, Partial<Rules>>;

export type Flaw = keyof typeof FLAWS;

export const FLAW_NAMES = Object.keys(FLAWS) as Flaw[];

export const rulesOf = (flaws: readonly Flaw[]): Rules => Object.assign({}, SOUND, ...flaws.map((flaw) => FLAWS[flaw]));
