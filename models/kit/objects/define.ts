import {
  type Answer,
  always,
  defineModel,
  each,
  happens,
  type Model,
  type Property,
  type SystemState,
  sometimes,
  WeftError,
  z,
} from '../../../sim/index.ts';
import { requireFields } from '../common/fields.ts';
import { clipped } from '../common/words.ts';
import { simplerScopes } from '../model/params.ts';
import { type Replica, replicasIn } from '../replica/datatype.ts';
import type { ReplicatedType } from './adapter.ts';
import { decode, encode } from './codec.ts';
import { OBJECT_FLAWS, type Objects } from './datatype.ts';
import { Documents } from './documents.ts';
import { objectHooks } from './model.ts';
import { gistOf, type OperationStep, operationFor, stepsOf } from './operations.ts';
import {
  checkObjectParams,
  FAULTS,
  faultsWithRestart,
  type ObjectParams,
  objectFields,
  pullingFields,
} from './params.ts';
import { objectPulling } from './pulling.ts';
import { explainReads } from './reads.ts';
import { startOf } from './start.ts';
import { objectView } from './view.ts';

export const KIT_REPLICA = 'kit-replica';

const FIRST_PEER = 1;

type Shape = Readonly<Record<string, z.ZodType>>;
type KitFields = typeof objectFields & { pulls: z.ZodOptional<z.ZodNumber> };
type Schema<TOwn extends Shape> = z.ZodObject<Omit<KitFields, keyof TOwn> & TOwn>;
type ParamsWith<TOwn extends Shape> = z.output<Schema<TOwn>>;
type InputWith<TOwn extends Shape> = z.input<Schema<TOwn>>;

export interface ReplicatedDesign<
  TDocument,
  TOperation,
  TUpdate,
  TRead,
  TSaved,
  TOwn extends Shape,
  TSummary = unknown,
  TDelta = TUpdate,
> extends ReplicatedType<TDocument, TOperation, TUpdate, TRead, TSaved, ParamsWith<NoInfer<TOwn>>, TSummary, TDelta> {
  name: string;
  description?: string;
  /** Parameters beside the kit's, each with a default. One with the name of the kit's replaces it. */
  params?: TOwn | z.ZodObject<TOwn>;
  presets?: Model<unknown, InputWith<NoInfer<TOwn>>>['presets'];
  /** The edits that make the document from which every replica starts. Peer 0 makes them. */
  initialEdits?:
    | readonly NoInfer<TOperation>[]
    | ((params: ParamsWith<NoInfer<TOwn>>) => readonly NoInfer<TOperation>[]);
  /** By name, what every replica's read must always satisfy. */
  invariants?: Readonly<Record<string, (read: TRead, params: ParamsWith<NoInfer<TOwn>>) => Answer>>;
  properties?: readonly Property[] | ((params: ParamsWith<NoInfer<TOwn>>) => readonly Property[]);
  fromLog?: Model<ParamsWith<NoInfer<TOwn>>>['fromLog'];
}

const FIELDS = {
  data: ['name', 'description', 'params', 'presets', 'initialEdits', 'invariants', 'properties'],
  required: ['create', 'operations', 'edit', 'receive', 'read'],
  optional: ['summary', 'delta', 'compact', 'size', 'save', 'load', 'mayReject', 'free', 'fromLog'],
};

/** Reads that never change would pass every comparison. */
const readChanged = sometimes('read-changed', happens('readChanges'), {
  description:
    'An update changes what a replica reads. If none does, see that edit and receive work in place, and that read shows it.',
});

function schemaWith(
  kitFields: Shape,
  own: Shape | z.ZodObject = {},
): z.ZodType<ObjectParams & Record<string, unknown>, Record<string, unknown>> {
  // By its fields, because a user's model may import another copy of zod.
  const schema = '_zod' in own ? (own as z.ZodObject) : z.object(own);
  const whole: z.ZodType = schema.safeExtend({ ...kitFields, ...schema.shape });
  return (whole as ReturnType<typeof schemaWith>).superRefine(checkObjectParams);
}

/** Each replica's read, by its id: for a property of the whole system. */
export function readsIn<TRead = unknown>(state: SystemState): Record<string, TRead> {
  const views = Object.entries(objectView(state, KIT_REPLICA, decode<TRead>));
  return Object.fromEntries(views.map(([id, { subject }]) => [id, subject]));
}

/** A model of replicas that run any replicated type, each beside a twin that never compacts. */
export function defineReplicatedModel<
  TDocument,
  const TOperation,
  TUpdate,
  TRead,
  TSaved,
  TOwn extends Shape = Record<never, never>,
  TSummary = unknown,
  TDelta = TUpdate,
>(
  design: ReplicatedDesign<TDocument, TOperation, TUpdate, TRead, TSaved, TOwn, TSummary, TDelta>,
): Model<ParamsWith<TOwn>, InputWith<TOwn>>;
export function defineReplicatedModel(
  design: ReplicatedDesign<unknown, unknown, unknown, unknown, unknown, Shape>,
): unknown {
  requireFields('defineReplicatedModel', design, FIELDS);
  if (!design.save !== !design.load)
    throw new WeftError('defineReplicatedModel: give both "save" and "load", or neither.');
  if (!design.summary !== !design.delta)
    throw new WeftError('defineReplicatedModel: give both "summary" and "delta", or neither.');
  if (design.delta && design.mayReject)
    throw new WeftError(
      'defineReplicatedModel: "mayReject" is for updates that are sent. Replicas that pull must take every delta.',
    );
  const { name, description, initialEdits = [], invariants = {}, properties = [] } = design;
  const documents = new Documents(design);
  const schema = schemaWith(
    { ...objectFields, ...(design.delta && pullingFields), ...(design.load && { faults: faultsWithRestart }) },
    design.params,
  );
  const hooks = objectHooks<z.output<typeof schema>>({
    id: KIT_REPLICA,
    edits: ['edit'],
    firstPeer: FIRST_PEER,
    flaws: OBJECT_FLAWS,
    documents: () => documents,
    pulling: design.delta && objectPulling(documents),
    start(params) {
      const edits = typeof initialEdits === 'function' ? initialEdits(params) : initialEdits;
      if (!Array.isArray(edits)) throw new WeftError('initialEdits must be a list of operations.');
      return startOf(
        documents,
        FIRST_PEER,
        encode(params, 'A parameter'),
        edits.map((edit) => encode(edit, 'An initial edit')),
      );
    },
    choices: () => ({ edit: { options: ({ context }) => stepsOf(context.durable.base.copy) } }),
    operationOf(copy, event) {
      const operation = operationFor(copy, event as typeof event & OperationStep);
      return { operation, kind: gistOf(operation) };
    },
    editText: (copy, event) =>
      `makes the edit ${clipped(operationFor(copy, event as typeof event & OperationStep), 120)}`,
    explain: explainReads,
    mayReject: design.mayReject !== undefined,
    reach: ({ edits }) => ({ edits: edits > 0, garbage: !!design.size }),
    properties: (params, chart) => [
      ...(params.edits > 0 ? [readChanged] : []),
      ...Object.entries(invariants).map(([title, test]) =>
        always(
          title,
          each(chart, ({ id, context }: Replica<Objects>) => {
            const { read } = context.durable.base.copy;
            const answer = test(decode(read), params);
            return answer === false ? `${id} reads ${clipped(read, 200)}.` : answer;
          }),
        ),
      ),
      ...(typeof properties === 'function' ? properties(params) : properties),
    ],
  });
  const wide = {
    description: 'For simulation: three replicas, many edits and several cuts, with lost and delayed messages',
    params: {
      replicas: 3,
      edits: 14,
      cuts: 3,
      faults: FAULTS.filter((fault) => fault !== 'duplicate'),
      ...(design.delta && { pulls: 4 }),
    },
  };
  return defineModel({
    name,
    description,
    params: schema,
    presets: { wide, ...design.presets },
    ...hooks,
    fromLog: design.fromLog,
    view: (state) => objectView(state, KIT_REPLICA, JSON.parse),
    inspect: (state) =>
      Object.fromEntries(
        replicasIn<Objects>(state, KIT_REPLICA).map(({ id, context: { durable, ghost } }) => [
          id,
          { subject: documents.inspect(durable.base.copy), twin: documents.inspect(ghost.twin) },
        ]),
      ),
    simpler: (params) => simplerScopes(schema, params, [], design.delta ? ['edits', 'pulls'] : ['edits']),
  });
}
