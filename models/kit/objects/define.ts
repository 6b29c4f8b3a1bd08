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
import { checkObjectParams, FAULTS, faultsWithRestart, type ObjectParams, objectFields } from './params.ts';
import { explainReads } from './reads.ts';
import { objectView } from './view.ts';

export const KIT_REPLICA = 'kit-replica';

type Shape = Readonly<Record<string, z.ZodType>>;
type Schema<TOwn extends Shape> = z.ZodObject<Omit<typeof objectFields, keyof TOwn> & TOwn>;
type ParamsWith<TOwn extends Shape> = z.output<Schema<TOwn>>;
type InputWith<TOwn extends Shape> = z.input<Schema<TOwn>>;

export interface ReplicatedDesign<TDocument, TOperation, TUpdate, TRead, TSaved, TOwn extends Shape>
  extends ReplicatedType<TDocument, TOperation, TUpdate, TRead, TSaved, ParamsWith<NoInfer<TOwn>>> {
  name: string;
  description?: string;
  /** Parameters beside the kit's, each with a default. One with the name of the kit's replaces it. */
  params?: TOwn | z.ZodObject<TOwn>;
  presets?: Model<unknown, InputWith<NoInfer<TOwn>>>['presets'];
  /** By name, what every replica's read must always satisfy. */
  invariants?: Readonly<Record<string, (read: TRead, params: ParamsWith<NoInfer<TOwn>>) => Answer>>;
  properties?: readonly Property[] | ((params: ParamsWith<NoInfer<TOwn>>) => readonly Property[]);
  fromLog?: Model<ParamsWith<NoInfer<TOwn>>>['fromLog'];
}

const FIELDS = {
  data: ['name', 'description', 'params', 'presets', 'invariants', 'properties'],
  required: ['create', 'operations', 'edit', 'receive', 'read'],
  optional: ['compact', 'size', 'save', 'load', 'mayReject', 'free', 'fromLog'],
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
>(
  design: ReplicatedDesign<TDocument, TOperation, TUpdate, TRead, TSaved, TOwn>,
): Model<ParamsWith<TOwn>, InputWith<TOwn>>;
export function defineReplicatedModel(
  design: ReplicatedDesign<unknown, unknown, unknown, unknown, unknown, Shape>,
): unknown {
  requireFields('defineReplicatedModel', design, FIELDS);
  if (!design.save !== !design.load)
    throw new WeftError('defineReplicatedModel: give both "save" and "load", or neither.');
  const { name, description, invariants = {}, properties = [] } = design;
  const documents = new Documents(design);
  const schema = schemaWith({ ...objectFields, ...(design.load && { faults: faultsWithRestart }) }, design.params);
  const hooks = objectHooks<z.output<typeof schema>>({
    id: KIT_REPLICA,
    edits: ['edit'],
    firstPeer: 1,
    flaws: OBJECT_FLAWS,
    documents: () => documents,
    start: (params) => ({ params: encode(params, 'A parameter'), seed: null }),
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
    params: { replicas: 3, edits: 14, cuts: 3, faults: FAULTS.filter((fault) => fault !== 'duplicate') },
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
    simpler: (params) => simplerScopes(schema, params, [], ['edits']),
  });
}
