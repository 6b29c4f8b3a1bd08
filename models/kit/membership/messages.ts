import type { Certificate, Proposal, Report } from '../protocol/certification.ts';
import type { Durable } from '../protocol/durable.ts';
import type { Op, OpMessage } from '../protocol/messages.ts';

/** A slot's standing. Its `term` counts the times that it has been a member, this one included. */
export interface Seat {
  readonly term: number;
  readonly member: boolean;
}

/** By slot. */
export type Roster = readonly Seat[];

/** An epoch that is given up has no certificate, so each names the last one that has. */
interface Round {
  readonly follows: number;
  readonly roster: Roster;
  /** Whether it changes the roster. */
  readonly changes: boolean;
}

/** A member's whole state, for one that joins. */
export interface Snapshot {
  readonly durable: Durable;
  readonly ghost: unknown;
}

export interface RosterProposal extends Proposal, Round {
  /** The slot that is to send a snapshot with its report. */
  readonly sponsor: number | null;
}

export interface RosterReport extends Report {
  readonly snapshot?: Snapshot;
}

export interface RosterCertificate extends Certificate<Op>, Round {}

export interface TermedOp extends OpMessage {
  /** Its author's. An op that a certificate vouches for needs none. */
  readonly term?: number;
}

/** Tells a replica that this term of it is over, and how many of its ops the others keep. */
export interface Dismissal {
  readonly type: 'dismissal';
  readonly term: number;
  readonly kept: number;
}

export interface Application {
  readonly type: 'application';
  readonly slot: number;
  readonly term: number;
}

export interface Welcome {
  readonly type: 'welcome';
  readonly epoch: number;
  readonly roster: Roster;
  readonly snapshot: Snapshot;
}

export type ToMember = TermedOp | RosterProposal | RosterCertificate | Dismissal | Welcome;

export const firstRoster = (members: number, slots: number): Roster =>
  Array.from({ length: slots }, (_, slot) => ({ term: Number(slot < members), member: slot < members }));

export const membersOf = (roster: Roster): number[] => roster.flatMap(({ member }, slot) => (member ? slot : []));
