import type { Delta } from '../protocol/messages.ts';
import type { Pulling } from '../replica/datatype.ts';
import type { Encoded } from './codec.ts';
import { allOps, type Change, cleanup, type Objects, twinTaking } from './datatype.ts';
import type { Documents } from './documents.ts';

type Data = Encoded | null;

/** A delta as the cause of a cleanup. */
const causeOf = ({ ops, delta }: Delta<Change, Data>): Change => ({
  kind: 'delta',
  update: delta,
  echoes: Math.max(0, ...ops.map(({ edit }) => edit.echoes)),
});

/** `summary` and `delta` stay in a document's history, since either may change it: a peer's summary tells what it has. */
export function objectPulling(documents: Documents): Pulling<Objects, Data> {
  return {
    subject: {
      summary({ durable: { base } }) {
        const { copy, result } = documents.apply(base.copy, ['summary']);
        return { base: { ...base, copy }, summary: result };
      },
      delta(subject, summary) {
        const { base } = subject.durable;
        const { copy, result } = documents.apply(base.copy, ['delta', summary ?? undefined]);
        return { base: { ...base, copy }, delta: result, ops: allOps(subject) };
      },
      merge({ durable: { base } }, answer) {
        if (answer.delta === null) return { base };
        const { copy, result } = documents.apply(base.copy, ['receive', answer.delta]);
        return { base: { ...base, copy }, echo: result === null ? undefined : cleanup(result, causeOf(answer)) };
      },
    },
    twin: {
      summary({ ghost }) {
        const { copy, result } = documents.apply(ghost.twin, ['summary']);
        return { ghost: { ...ghost, twin: copy }, shadow: result };
      },
      delta({ ghost }, summary) {
        const { copy, result } = documents.apply(ghost.twin, ['delta', summary ?? undefined]);
        return { ghost: { ...ghost, twin: copy }, shadow: result };
      },
      merge: (context, answer) => twinTaking(documents, context, answer.shadow, causeOf(answer)),
    },
  };
}
