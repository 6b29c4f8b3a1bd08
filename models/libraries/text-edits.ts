import { type Choice, z } from '../../sim/index.ts';
import type { Objects } from '../kit/objects/datatype.ts';
import type { Replica as AnyReplica } from '../kit/replica/datatype.ts';
import { visible } from '../marks/document/wording.ts';
import type { Edit, Span } from './adapters/adapter.ts';
import { type LibraryParams, textSchema } from './params.ts';
import { charsOf, readOf, textOf } from './reads.ts';

type Replica = AnyReplica<Objects>;

/** An edit as a step spells it: positions count code points, so that none can fall inside a character. */
export type EditEvent = Edit extends infer TEdit
  ? TEdit extends Edit
    ? Omit<TEdit, 'kind'> & { readonly type: TEdit['kind'] }
    : never
  : never;

export function editOf(read: readonly Span[], event: EditEvent): Edit {
  const chars = charsOf(read).map(({ char }) => char);
  const offset = (position: number): number => chars.slice(0, position).join('').length;
  if (event.type === 'insert') return { kind: 'insert', at: offset(event.at), text: event.text };
  const range = { from: offset(event.from), to: offset(event.to) };
  return event.type === 'delete' ? { kind: 'delete', ...range } : { kind: event.type, ...range, mark: event.mark };
}

const charsAt = ({ context }: Replica) => charsOf(readOf(context.durable.base.copy).text);

const upTo = (last: number): number[] => Array.from({ length: last + 1 }, (_, index) => index);

/** Shortest first. */
function ranges(replica: Replica): { from: number; to: number }[] {
  const { length } = charsAt(replica);
  return upTo(length - 1).flatMap((extra) => upTo(length - extra - 1).map((from) => ({ from, to: from + extra + 1 })));
}

/** Replicas take letters from the alphabet in turn, so that a reader can tell their inserts apart. */
function nextLetter({ context: { durable, settings } }: Replica, alphabet: string): string {
  const ops = [...durable.base.settled, ...durable.log];
  const letters = [...alphabet];
  const earlier = ops.filter(({ author, edit }) => author === settings.slot && edit.kind === 'insert').length;
  return letters[(earlier * settings.replicas + settings.slot) % letters.length];
}

/** A scenario may insert any text, and mark or unmark any range, although the search offers fewer. */
export function textChoices({ alphabet, markTypes }: LibraryParams): Record<Edit['kind'], Choice<Replica>> {
  const position = z.int().min(0);
  const insertion = z.strictObject({ at: position, text: textSchema.min(1) });
  const range = z.strictObject({ from: position, to: position });
  const marking = range.extend({ mark: z.enum(markTypes) });
  const inText = (schema: z.ZodType<{ from: number; to: number }>) => (replica: Replica, data: unknown) => {
    const { data: span } = schema.safeParse(data);
    return span !== undefined && span.from < span.to && span.to <= charsAt(replica).length;
  };
  const markings = (replica: Replica) =>
    ranges(replica).flatMap((span) => markTypes.map((mark) => ({ ...span, mark })));
  return {
    insert: {
      options: (replica) => upTo(charsAt(replica).length).map((at) => ({ at, text: nextLetter(replica, alphabet) })),
      allows: (replica, data) => (insertion.safeParse(data).data?.at ?? Infinity) <= charsAt(replica).length,
    },
    delete: { options: ranges, allows: inText(range) },
    mark: { options: markings, allows: inText(marking) },
    unmark: {
      options(replica) {
        const chars = charsAt(replica);
        return markings(replica).filter(({ from, to, mark }) =>
          chars.slice(from, to).some(({ marks }) => marks.includes(mark)),
        );
      },
      allows: inText(marking),
    },
  };
}

const quoted = (chars: Iterable<string>): string => `"${Array.from(chars, visible).join('')}"`;

export function textEditText(read: readonly Span[], event: EditEvent): string {
  const chars = [...textOf(read)];
  if (event.type === 'insert') {
    const place = event.at === 0 ? 'at the start' : `after ${quoted(chars[event.at - 1])}`;
    return `inserts ${quoted(event.text)} ${place}`;
  }
  const range = quoted(chars.slice(event.from, event.to));
  if (event.type === 'delete') return `deletes ${range}`;
  return event.type === 'mark' ? `adds ${event.mark} to ${range}` : `removes ${event.mark} from ${range}`;
}
