import type { AnyEventObject } from 'xstate';
import { WeftError } from '../../sim/index.ts';
import type { ReplicatedType } from '../kit/objects/adapter.ts';
import { encode, type Json, unordered } from '../kit/objects/codec.ts';
import { OBJECT_FLAWS } from '../kit/objects/datatype.ts';
import type { Documents } from '../kit/objects/documents.ts';
import type { Family } from '../kit/objects/model.ts';
import { explainReads, type Reader } from '../kit/objects/reads.ts';
import { startOf } from '../kit/objects/start.ts';
import { explainDifference } from '../marks/properties/explain.ts';
import type { Adapter, DataEdit, Edit } from './adapters/adapter.ts';
import { dataChoices, dataEditText } from './data-edits.ts';
import { DATA_OPERATIONS, isDataOperation, type LibraryParams, TEXT_OPERATIONS } from './params.ts';
import { charsOf, normalise, readOf } from './reads.ts';
import { retype } from './retype.ts';
import { type EditEvent, editOf, textChoices, textEditText } from './text-edits.ts';
import { LIBRARY_REPLICA } from './view.ts';

/** Peer 1 types the starting text. */
const FIRST_PEER = 2;

/** Whether a document's read includes its maps and lists. */
type Told = { data: boolean };

interface Opened {
  document: unknown;
  readonly data: boolean;
}

/** A library's adapter as the kit's. Libraries promise no order of keys, so reads have theirs sorted. */
export function replicatedTypeOf(
  adapter: Adapter<unknown>,
): ReplicatedType<Opened, Edit | DataEdit, Uint8Array | undefined, unknown, Uint8Array, Told> {
  const opened = (document: unknown, { data }: Told): Opened => {
    if (data && !(adapter.editData && adapter.readData)) {
      throw new WeftError('The operations set, unset, add and remove need an adapter with editData and readData.');
    }
    return { document, data };
  };
  const { save, load } = adapter;
  return {
    create: ({ params, ...options }) => opened(adapter.create(options), params),
    operations: () => [],
    edit: ({ document }, edit) => ('path' in edit ? adapter.editData?.(document, edit) : adapter.edit(document, edit)),
    receive: ({ document }, update) => adapter.receive(document, update as Uint8Array) || undefined,
    compact(held, settled) {
      const document = adapter.compact(held.document, settled as Uint8Array[]);
      return document === held.document ? held : { ...held, document };
    },
    read: ({ document, data }) => ({
      text: normalise(adapter.read(document)),
      ...(data && { data: unordered(adapter.readData?.(document) as Json) }),
    }),
    size: ({ document }) => adapter.size(document),
    ...(save &&
      load && {
        save: ({ document }) => save.call(adapter, document),
        load: (saved, { params, ...options }) => opened(load.call(adapter, saved, options), params),
      }),
    mayReject: (error, update) => adapter.mayReject?.(error, update as Uint8Array) ?? false,
    free: ({ document }) => adapter.free?.(document),
  };
}

const dataEditOf = ({ type, ...rest }: AnyEventObject): DataEdit => ({ kind: type, ...rest }) as DataEdit;

function explain(expected: Reader, actual: Reader): string {
  const [first, second] = [expected, actual].map((reader) => ({ ...reader, ...readOf(reader) }));
  if (JSON.stringify(first.text) !== JSON.stringify(second.text)) {
    return explainDifference({ ...first, read: charsOf(first.text) }, { ...second, read: charsOf(second.text) });
  }
  return explainReads({ ...first, read: JSON.stringify(first.data) }, { ...second, read: JSON.stringify(second.data) });
}

/** Rich text beside nested maps and lists, as every library has them. */
export function libraryFamily(documents: () => Documents): Omit<Family<LibraryParams>, 'mayReject'> {
  return {
    id: LIBRARY_REPLICA,
    edits: [...TEXT_OPERATIONS, ...DATA_OPERATIONS],
    firstPeer: FIRST_PEER,
    flaws: { ...OBJECT_FLAWS, retype: { compact: (all, copy) => ({ copy: retype(all, copy), result: null }) } },
    documents,
    start({ text, operations }) {
      const params = encode({ data: operations.some(isDataOperation) } satisfies Told, 'A parameter');
      return startOf(documents(), FIRST_PEER, params, [encode({ kind: 'insert', at: 0, text }, 'The text')]);
    },
    choices(params) {
      const all = { ...textChoices(params), ...dataChoices(params) };
      return Object.fromEntries(params.operations.map((kind) => [kind, all[kind]]));
    },
    weights: { insert: 2, delete: 0.5, set: 1.5, unset: 0.5 },
    operationOf(copy, event) {
      const edit = isDataOperation(event.type) ? dataEditOf(event) : editOf(readOf(copy).text, event as EditEvent);
      return { operation: JSON.stringify(unordered(edit as Json)), kind: event.type };
    },
    editText: (copy, event) =>
      isDataOperation(event.type)
        ? dataEditText(dataEditOf(event))
        : textEditText(readOf(copy).text, event as EditEvent),
    explain,
    reach: ({ edits, text, operations }) => ({
      edits: edits > 0 && (operations.includes('set') || (text !== '' && operations.some((kind) => kind !== 'unmark'))),
      garbage: text !== '' && operations.includes('delete'),
    }),
  };
}
