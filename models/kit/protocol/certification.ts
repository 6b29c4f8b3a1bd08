import { covers, type Dot, includes, including, meet, sameDot, type Vector } from './vector.ts';

/** All that certification needs to know of an op. Only a Lamport horizon reads `time`, and a report's `clock`. */
export interface Stamp extends Dot {
  /** What the author had seen before it. */
  readonly past: Vector;
  readonly time?: number;
}

export interface Proposal {
  readonly type: 'proposal';
  readonly epoch: number;
  /** From 1, if the certifier has crashed and asks for this epoch's reports again. Its answers carry it too. */
  readonly retry?: number;
}

export interface Report<TOp extends Stamp = Stamp> {
  readonly type: 'report';
  readonly epoch: number;
  readonly retry?: number;
  /** The reporter's actor id. */
  readonly replica: string;
  readonly vector: Vector;
  readonly clock?: number;
  /** The reporter's own unsettled ops. */
  readonly ops: readonly TOp[];
}

export interface Certificate<TOp extends Stamp = Stamp> {
  readonly type: 'certificate';
  readonly epoch: number;
  readonly retry?: number;
  readonly cut: Vector;
  readonly declared: readonly TOp[];
}

/** The reports so far, merged, so that their order of arrival leaves no trace. */
export interface Tally {
  readonly leastVector: Vector;
  readonly leastClock: number;
  /** Those beyond the least vector may be declared. The rest wait too, as a later report can lower that vector. */
  readonly ops: readonly Stamp[];
}

export function withReport(tally: Tally | null, { vector, clock = 0, ops }: Report): Tally {
  if (!tally) return { leastVector: vector, leastClock: clock, ops };
  return {
    leastVector: meet(tally.leastVector, vector),
    leastClock: Math.min(tally.leastClock, clock),
    ops: [...tally.ops, ...ops.filter((op) => !tally.ops.some((known) => sameDot(known, op)))].sort(
      (first, second) => first.author - second.author || first.seq - second.seq,
    ),
  };
}

export interface CertificationRules {
  cut(tally: Tally): Vector;
  declare(tally: Tally, cut: Vector): readonly Stamp[];
  /** Whether the certifier may stop waiting for a report. */
  readonly evicts: boolean;
  /** Whether a replica holds a certificate back until it has every op of the cut. */
  readonly awaitsCut: boolean;
}

const BARRIER: CertificationRules = {
  cut: ({ leastVector }) => leastVector,
  declare: ({ ops }, cut) => ops.filter((op) => !includes(cut, op)),
  evicts: false,
  awaitsCut: true,
};

export const CERTIFIED = {
  barrier: BARRIER,
  undeclared: { ...BARRIER, declare: () => [] },
  'lamport-horizon': {
    ...BARRIER,
    cut: ({ leastVector, leastClock, ops }) =>
      ops.filter(({ time = 0 }) => time <= leastClock).reduce(including, leastVector),
    awaitsCut: false,
  },
  evict: { ...BARRIER, evicts: true },
} satisfies Record<string, CertificationRules>;

export type Certified = keyof typeof CERTIFIED;

/** Under `stability` each replica works out its own cuts, and under `none` it cuts at all that it has. */
export type Certification = Certified | 'stability' | 'none';

export const isCertified = (certification: Certification): certification is Certified => certification in CERTIFIED;

export const CERTIFICATIONS = ['barrier', 'stability', 'undeclared', 'lamport-horizon', 'evict'] as const;

/** With no certifier each replica cuts alone, so each has a budget of its own. */
export const cutBudgetOf = (replica: string): string => `cuts of ${replica}`;

export function certify(epoch: number, tally: Tally, rules: CertificationRules): Certificate {
  const cut = rules.cut(tally);
  return { type: 'certificate', epoch, cut, declared: rules.declare(tally, cut) };
}

/**
 * The largest part of a cut that every op outside that part has seen. It is for a type that cannot be told of declared
 * ops: the cut steps back behind them, and then behind any op that this leaves concurrent with it.
 */
export function stableCut({ cut, declared }: Certificate, ops: readonly Stamp[]): Vector {
  const known = [...ops, ...declared];
  for (let stable = cut; ; ) {
    const concurrent = known.find((op) => !includes(stable, op) && !covers(op.past, stable));
    if (!concurrent) return stable;
    stable = meet(stable, concurrent.past);
  }
}
