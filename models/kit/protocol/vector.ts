/** For each replica, by slot, how many of its ops have been seen. */
export type Vector = readonly number[];

/** Identifies an op: its author's slot, and its place among that author's ops, from 1. */
export interface Dot {
  readonly author: number;
  readonly seq: number;
}

export const zero = (replicas: number): Vector => new Array(replicas).fill(0);

export const meet = (first: Vector, second: Vector): Vector => first.map((seq, slot) => Math.min(seq, second[slot]));

export const join = (first: Vector, second: Vector): Vector => first.map((seq, slot) => Math.max(seq, second[slot]));

export const covers = (vector: Vector, other: Vector): boolean => other.every((seq, slot) => seq <= vector[slot]);

export const sameVector = (first: Vector, second: Vector): boolean => first.every((seq, slot) => seq === second[slot]);

export const sameDot = (first: Dot, second: Dot): boolean => first.author === second.author && first.seq === second.seq;

export const includes = (vector: Vector, { author, seq }: Dot): boolean => seq <= vector[author];

export function including(vector: Vector, dot: Dot): Vector {
  return includes(vector, dot) ? vector : vector.with(dot.author, dot.seq);
}

/** A, B, C and so on: a replica's actor id. */
export const replicaName = (slot: number): string => String.fromCharCode('A'.charCodeAt(0) + slot);

export const replicaNames = (replicas: number): string[] => zero(replicas).map((_, slot) => replicaName(slot));

/** "B2" is B's second op. */
export const dotName = ({ author, seq }: Dot): string => `${replicaName(author)}${seq}`;
