import type { AnyEventObject, AnyStateMachine } from 'xstate';
import type { Choice, Model, Property, Workload } from '../../../sim/index.ts';
import { listText } from '../common/words.ts';
import { annotateReplicas } from '../model/annotate.ts';
import { describeReplicas, versionText, type Wording } from '../model/describe.ts';
import { changesMembers } from '../model/params.ts';
import { membershipLoad, replicasOf, replicatedSystem } from '../model/system.ts';
import { has } from '../protocol/durable.ts';
import { dotName, replicaName } from '../protocol/vector.ts';
import { type Pulling, type Replica, replicasIn } from '../replica/datatype.ts';
import { type Dialect, type Objects, objectRules, objectType, type Start, startingContext } from './datatype.ts';
import type { Copy } from './documents.ts';
import type { ObjectParams } from './params.ts';
import { type Judging, objectProperties, type Reach } from './properties.ts';

/** What sets one family of models apart: the libraries, or users' own types. */
export interface Family<TParams> extends Dialect, Judging {
  readonly pulling?: Pulling<Objects>;
  start(params: TParams): Start;
  choices(params: TParams): Record<string, Choice<Replica<Objects>>>;
  /** How often random runs take each kind of edit, against the default of 1. */
  readonly weights?: Readonly<Record<string, number>>;
  editText(copy: Copy, event: AnyEventObject): string;
  reach(params: TParams): Reach;
  properties?(params: TParams, chart: AnyStateMachine): readonly Property[];
}

function wordsOf(family: Pick<Family<never>, 'editText'>): Wording<Objects> {
  return {
    noun({ before }, op) {
      const { base, log } = replicasIn<Objects>(before)[op.author].context.durable;
      const edit = op.edit ?? [...base.settled, ...log].find((own) => dotName(own) === dotName(op))?.edit;
      return `${replicaName(op.author)}'s ${edit?.kind ?? 'edit'} (${dotName(op)})`;
    },
    edit: ({ before, event }) => family.editText(before.durable.base.copy, event as AnyEventObject),
    arrival({ before, after }, op, noun) {
      const update = `${noun}${has(before.durable, op) ? ' again' : ''}`;
      const { slot } = after.settings;
      if (after.durable.base.copy.failure) return `fails to import ${update}`;
      if (!has(after.durable, op)) return `rejects ${update}, as it may, and puts it aside`;
      if (after.durable.base === before.durable.base && has(before.durable, op)) return `ignores ${update}`;
      return `imports ${update}${after.durable.vector[slot] > before.durable.vector[slot] ? ', and sends a cleanup of its own' : ''}`;
    },
    cut({ before, after: { durable, settings } }, { declared }) {
      const awaited = declared.filter((op) => !has(durable, op)).map(dotName);
      const settled = settings.certification === 'none' ? 'all that it has' : versionText(durable.settled);
      const inFlight = awaited.length > 0 ? `, with ${listText(awaited)} still in flight` : '';
      const own = { author: settings.slot, seq: durable.vector[settings.slot] };
      const sending = own.seq > 0 && !has(before.durable, own) ? `, and makes that an update (${dotName(own)})` : '';
      return `, settling ${settled}${inFlight}${durable.base.copy.failure ? ', and fails' : sending}`;
    },
    restart: ({ before, after }) =>
      before.durable.base === after.durable.base ? 'restarts' : 'restarts from what it saved',
  };
}

/** Deliveries are likelier than edits, or nearly every edit would be concurrent with the cut and little would settle. */
function workloadOf(params: ObjectParams, kinds: readonly string[], shares: Family<never>['weights']): Workload {
  const { replicas, edits, cuts, faults, faultBudget, pulls } = params;
  // A notice, a summary and a delta, where there would be one update.
  const messages = pulls === undefined ? 1 : 3;
  const editing = 0.4 / messages / replicas / Math.max(1, kinds.length);
  const cutting = (0.4 * cuts) / messages / Math.max(1, edits);
  const membership = membershipLoad(params, edits);
  const weights: Record<string, number> = {
    ...membership.weights,
    ...Object.fromEntries(kinds.map((kind) => [kind, editing * (shares?.[kind] ?? 1)])),
    propose: cutting,
    compact: cutting,
    pull: editing,
  };
  return {
    steps:
      (edits * replicas + (pulls ?? 0)) * messages +
      cuts * (3 * replicas + 1) +
      2 * faultBudget * faults.length +
      membership.steps,
    weight: ({ kind, role }) => (role === 'fault' ? editing / 2 : (weights[kind] ?? 1)),
    demands: ['eventually-converges'],
  };
}

/** The hooks of a model whose replicas are mutable objects. */
export function objectHooks<TParams extends ObjectParams>(
  family: Family<TParams>,
): Pick<Model<TParams>, 'system' | 'properties' | 'describe' | 'annotate' | 'workload'> {
  const replicas = replicasOf({ ...objectType(family), pulling: family.pulling });
  const words = wordsOf(family);
  return {
    system(params) {
      const start = family.start(params);
      // A replica that catches up from a certificate is later sent the same ops, which is no fault of the network.
      const filtersDuplicates = changesMembers(params) && !params.faults.includes('duplicate');
      const choices = Object.entries(family.choices(params));
      return replicatedSystem(replicas, params, {
        start: (settings) => startingContext(family, { ...settings, seed: start.seed, filtersDuplicates }, start),
        edits: Object.fromEntries(
          choices.map(([kind, choice]) => [kind, { ...choice, role: 'optional', budget: 'edits' }]),
        ),
        budgets: { edits: params.edits },
        resends: objectRules(family, params.flaws).resends,
      });
    },
    properties(params) {
      const chart = replicas.chartFor(params);
      return [
        ...objectProperties(chart, params, family, family.reach(params)),
        ...(family.properties?.(params, chart) ?? []),
      ];
    },
    describe: (record) => describeReplicas(record, words),
    annotate: annotateReplicas,
    workload: (params) => workloadOf(params, Object.keys(family.choices(params)), family.weights),
  };
}
