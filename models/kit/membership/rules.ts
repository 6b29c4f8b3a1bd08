import { type Durable, has } from '../protocol/durable.ts';
import { causalOrder, type Op } from '../protocol/messages.ts';
import type { RosterCertificate, RosterProposal, Seat } from './messages.ts';

/** Every rule of the membership protocol. Each flaw replaces one. */
export interface MembershipRules {
  /** Whether the certifier may go on without a replica that it suspects. */
  readonly fences: boolean;
  /** Whether a member acts on a new roster from its report on. Else it does so from the certificate. */
  readonly adoptsOnReport: boolean;
  /** Whether a member takes an op from an author with this seat. */
  isSeated(seat: Seat): boolean;
  isOfTerm(seat: Seat, term: number): boolean;
  /** Whether a member may answer a proposal yet. */
  mayReport(durable: Durable, proposal: RosterProposal): boolean;
  /** What a member reports when the roster changes. */
  toReport(durable: Durable, slot: number): readonly Op[];
  /** What it then takes from the certificate, in order. */
  toCatchUp(durable: Durable, certificate: RosterCertificate): readonly Op[];
  /** What a dismissed replica gives back to its user. */
  toHandBack(durable: Durable, slot: number, kept: number): readonly Op[];
  /** Whether it comes back with its sponsor's state. Else it keeps its own. */
  readonly takesSnapshot: boolean;
}

const SOUND: MembershipRules = {
  fences: true,
  adoptsOnReport: true,
  isSeated: ({ member }) => member,
  isOfTerm: (seat, term) => seat.term === term,
  mayReport: ({ epoch }, { follows }) => epoch >= follows,
  toReport: ({ log }) => log,
  toCatchUp: (durable, { declared }) => declared.filter((op) => !has(durable, op)).sort(causalOrder),
  toHandBack: ({ log }, slot, kept) => log.filter(({ author, seq }) => author === slot && seq > kept),
  takesSnapshot: true,
};

const FLAWS = {
  'never-fence': { fences: false },
  'late-roster': { adoptsOnReport: false },
  'accept-fenced-ops': { isSeated: () => true },
  'no-terms': { isOfTerm: () => true },
  'early-report': { mayReport: () => true },
  'report-own-ops': { toReport: ({ log }, slot) => log.filter(({ author }) => author === slot) },
  'no-catch-up': { toCatchUp: () => [] },
  'no-hand-back': { toHandBack: () => [] },
  'keep-old-state': { takesSnapshot: false },
} satisfies Record<string, Partial<MembershipRules>>;

export const MEMBERSHIP_FLAWS = Object.keys(FLAWS) as (keyof typeof FLAWS)[];

export const membershipRules = ({ flaws }: { readonly flaws: readonly string[] }): MembershipRules =>
  Object.assign({}, SOUND, ...MEMBERSHIP_FLAWS.filter((flaw) => flaws.includes(flaw)).map((flaw) => FLAWS[flaw]));
