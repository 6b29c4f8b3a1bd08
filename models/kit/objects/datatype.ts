import type { AnyEventObject } from 'xstate';
import { type Effect, signal, WeftError } from '../../../sim/index.ts';
import { type Certificate, type Stamp, stableCut } from '../protocol/certification.ts';
import { type Durable, emptyDurable, has, type Settings, withCut } from '../protocol/durable.ts';
import { causalOrder, type Op } from '../protocol/messages.ts';
import { includes, type Vector } from '../protocol/vector.ts';
import type { Datatype, ReplicaContext, Replicated, Subject, Twin } from '../replica/datatype.ts';
import type { Encoded } from './codec.ts';
import type { Applied, Copy, Documents } from './documents.ts';

export interface Change {
  /** A word or two, for labels. `cleanup` is a change that the type made by itself on receiving, and `compaction` one at a cut. */
  readonly kind: string;
  readonly update: Encoded | null;
  /** How many cleanups in a row led to it. */
  readonly echoes: number;
}

export interface Objects {
  readonly settings: Settings & {
    /** The updates of the edits that every document starts from. */
    readonly seed: readonly Encoded[];
    /** Else a duplicate reaches the type, whose job it is to ignore it. */
    readonly filtersDuplicates: boolean;
  };
  readonly base: { readonly copy: Copy; readonly settled: readonly Op<Change>[]; readonly compactions: number };
  readonly event: AnyEventObject;
  readonly edit: Change;
  readonly settlement: { readonly durable: Durable<Objects['base'], Change>; readonly echo?: Change };
  /** The twin, and the updates that it has made or taken, from which a newcomer's twin is built. */
  readonly ghost: { readonly twin: Copy; readonly updates: readonly Encoded[] };
  readonly shadow: Encoded;
}

export interface ObjectRules {
  /** Whether a replica's document is created as one that may drop history. */
  readonly compacts: boolean;
  readonly resends: boolean;
  /** Where to compact, given a certificate and the replica's unsettled ops. */
  cut(certificate: Certificate, ops: readonly Stamp[]): Vector;
  compact(documents: Documents, copy: Copy, settled: readonly Encoded[]): Pick<Applied, 'copy' | 'result'>;
}

const SOUND: ObjectRules = {
  compacts: true,
  resends: true,
  cut: stableCut,
  compact: (documents, copy, settled) => documents.apply(copy, ['compact', `[${settled.join()}]`]),
};

export const OBJECT_FLAWS = {
  'ignore-in-flight': { cut: ({ cut }) => cut },
  'keep-everything': { compacts: false, compact: (_, copy) => ({ copy, result: null }) },
  'no-resend': { resends: false },
} satisfies Record<string, Partial<ObjectRules>>;

/** How a family of models speaks to its documents. */
export interface Dialect {
  readonly id: string;
  readonly edits: readonly string[];
  /** The first replica's. */
  readonly firstPeer: number;
  readonly flaws: Readonly<Record<string, Partial<ObjectRules>>>;
  /** A function, because a library is loaded only when a run needs it. */
  documents(): Documents;
  /** What a step asks of this copy, and a word or two for it. */
  operationOf(copy: Copy, event: AnyEventObject): { operation: Encoded; kind: string };
}

export const objectRules = ({ flaws: known }: Dialect, flaws: readonly string[]): ObjectRules =>
  Object.assign({}, SOUND, ...flaws.map((flaw) => known[flaw]));

const MAX_ECHOES = 12;

export function cleanup(update: Encoded | null, cause: Change): Change {
  const isSlip = update !== null && [cause.update, 'true', 'false'].includes(update);
  if (isSlip || cause.echoes >= MAX_ECHOES) {
    throw new WeftError(
      'What receive returns is sent to the peers as an update. If it has none of its own to send, return nothing.',
    );
  }
  return { kind: 'cleanup', update, echoes: cause.echoes + 1 };
}

const updatesOf = ({ seed }: Objects['settings'], ops: readonly Op<Change>[]): Encoded[] =>
  [...seed, ...ops.map(({ edit }) => edit.update)].filter((update) => update !== null);

const receiveAll = (documents: Documents, copy: Copy, updates: readonly Encoded[]): Copy =>
  updates.reduce((last, update) => documents.apply(last, ['receive', update]).copy, copy);

/** An empty document under the peer number of this term, so that nothing it makes can pass for an earlier term's. */
function reopened(
  { documents, firstPeer }: Dialect,
  { slot, replicas }: Settings,
  { compacts, params }: Copy,
  term: number,
): Copy {
  return documents().open({ peer: firstPeer + slot + replicas * (term - 1), compacts, params });
}

/** What documents are told of the parameters, and the updates that each takes first. */
export interface Start {
  readonly params: Encoded;
  readonly updates: readonly Encoded[];
  /** What the edits behind those updates returned. It differs only if the replicas pull. */
  readonly seed: readonly Encoded[];
}

export function startingContext(
  dialect: Dialect,
  settings: Objects['settings'],
  { params, updates }: Start,
): ReplicaContext<Objects> {
  const documents = dialect.documents();
  const seeded = (compacts: boolean): Copy =>
    receiveAll(documents, documents.open({ peer: dialect.firstPeer + settings.slot, compacts, params }), updates);
  const copy = seeded(objectRules(dialect, settings.flaws).compacts);
  return {
    settings,
    durable: emptyDurable(settings, { copy, settled: [], compactions: 0 }),
    ghost: { twin: seeded(false), updates },
  };
}

export const allOps = ({ durable }: Pick<Subject<Objects>, 'durable'>): Op<Change>[] =>
  [...durable.base.settled, ...durable.log].sort(causalOrder);

function subjectOf(dialect: Dialect): Datatype<Objects> {
  const { documents } = dialect;
  return {
    edit({ durable: { base } }, event) {
      const { operation, kind } = dialect.operationOf(base.copy, event);
      const { copy, result } = documents().apply(base.copy, ['edit', operation]);
      return { base: { ...base, copy }, edit: { kind, update: result, echoes: 0 } };
    },
    isDuplicate: ({ settings, durable }, op) => settings.filtersDuplicates && has(durable, op),
    receive({ durable }, op) {
      const { base } = durable;
      const repeated = has(durable, op) ? 'repeated' : undefined;
      if (op.edit.update === null) return { base, unlogged: repeated };
      const { copy, result, rejected } = documents().apply(base.copy, ['receive', op.edit.update]);
      const echo = result === null ? undefined : cleanup(result, op.edit);
      return { base: { ...base, copy }, echo, unlogged: rejected ? 'rejected' : repeated };
    },
    // The certifier is told no updates, which it could not read and which would only multiply its states.
    report(subject, { clock, ...report }) {
      const isTimed = subject.settings.certification === 'lamport-horizon';
      const own = allOps(subject).filter(({ author }) => author === subject.settings.slot);
      const ops = own.map(({ author, seq, past, time }) => ({ author, seq, past, ...(isTimed && { time }) }));
      return { ...report, ops, ...(isTimed && { clock }) };
    },
    compact(subject, certificate) {
      const { settings, durable } = subject;
      const rules = objectRules(dialect, settings.flaws);
      const isReckless = settings.certification === 'none';
      const cut = isReckless ? certificate.cut : rules.cut(certificate, durable.log);
      const settled = [...durable.base.settled, ...durable.log.filter((op) => includes(cut, op))].sort(causalOrder);
      const { copy, result: update } = rules.compact(
        documents(),
        durable.base.copy,
        updatesOf(settings, isReckless ? allOps(subject) : settled),
      );
      const summaryOf = (one: Copy): Encoded | null => documents().apply(one, ['summary']).result;
      const isNews = update !== null || (documents().type.summary && summaryOf(copy) !== summaryOf(durable.base.copy));
      return {
        durable: withCut(
          durable,
          { cut, epoch: certificate.epoch },
          { copy, settled, compactions: durable.base.compactions + 1 },
        ),
        ...(isNews && { echo: { kind: 'compaction', update, echoes: 0 } }),
      };
    },
    restart: ({ durable: { base } }) =>
      documents().type.load ? { ...base, copy: documents().apply(base.copy, ['reload']).copy } : base,
    join({ settings }, sponsor, term) {
      const { base } = sponsor;
      const fresh = reopened(dialect, settings, base.copy, term);
      if (!documents().type.load)
        return { ...base, copy: receiveAll(documents(), fresh, updatesOf(settings, allOps({ durable: sponsor }))) };
      const { copy, result } = documents().apply(base.copy, ['save']);
      return { ...base, copy: copy.failure ? copy : documents().apply(fresh, ['load', result ?? undefined]).copy };
    },
  };
}

const readChange = (before: Copy, after: Copy): Effect[] => (before.read === after.read ? [] : [signal('readChanges')]);

export function twinTaking(
  documents: Documents,
  { durable, ghost }: ReplicaContext<Objects>,
  update: Encoded | null,
  cause: Change,
): ReturnType<Twin<Objects>['receive']> {
  const signals = durable.base.compactions > 0 ? [signal('importsAfterCompaction')] : [];
  if (update === null) return { ghost, signals };
  const { copy, result } = documents.apply(ghost.twin, ['receive', update]);
  signals.push(...readChange(ghost.twin, copy));
  const followed = { ghost: { twin: copy, updates: ghost.updates.concat(update, result ?? []) }, signals };
  return result === null ? followed : { ...followed, shadow: result, blank: cleanup(null, cause) };
}

function twinOf(dialect: Dialect): Twin<Objects> {
  const { documents } = dialect;
  return {
    edit({ settings, durable, ghost }, _op, event) {
      const { copy, result } = documents().apply(ghost.twin, [
        'edit',
        dialect.operationOf(durable.base.copy, event).operation,
      ]);
      return {
        ghost: { twin: copy, updates: ghost.updates.concat(result ?? []) },
        shadow: result ?? undefined,
        // With peers, only an update that has travelled shows that reads are compared.
        signals: settings.replicas === 1 ? readChange(ghost.twin, copy) : [],
      };
    },
    receive: (context, { edit, shadow }) => twinTaking(documents(), context, shadow ?? null, edit),
    compact({ ghost }, { declared }, { durable }) {
      const collected = durable.base.settled.length > 0 && durable.base.copy.size < ghost.twin.size;
      const signals = [
        signal('compactions'),
        ...(collected ? [signal('historyRemoved')] : []),
        ...(declared.some((op) => !has(durable, op)) ? [signal('compactedInFlight')] : []),
      ];
      return { ghost, signals, collected };
    },
    // Never from a snapshot, which is under test.
    join: ({ settings }, { twin, updates }, term) => ({
      twin: receiveAll(documents(), reopened(dialect, settings, twin, term), updates),
      updates,
    }),
  };
}

/** A mutable object under the kit's chart. It takes each op as it comes. */
export function objectType(dialect: Dialect): Replicated<Objects> {
  return {
    id: dialect.id,
    edits: dialect.edits,
    label: ({ kind }) => kind,
    subject: subjectOf(dialect),
    twin: twinOf(dialect),
  };
}
