import { copyOf } from '../../kernel/codec.ts';
import { asModel, purely } from '../../kernel/purity.ts';
import type { System } from '../../kernel/system.ts';
import { isWeftError, ModelError } from '../../model/errors.ts';
import type { Limits } from './space/limits.ts';

/** For each actor. */
const MAX_TRIALS = 2000;

/**
 * A write to a frozen object fails without a word in sloppy code, as much of CommonJS is, and under a `catch`. The
 * search has then gone on as if it had not been made. So transitions are tried again on copies that can be changed.
 */
export function refuseSilentChange({ actors, events, values }: System, limits: Limits): void {
  for (const { id, behaviour, memo, locals, unstarted } of actors.filter((actor) => !actor.behaviour.byValue)) {
    const stride = Math.ceil(memo.size / MAX_TRIALS);
    for (const [number, key] of [...memo.keys()].filter((_, index) => index % stride === 0)) {
      const local = locals[number];
      if (number === unstarted || local.control.status !== 'active') continue;
      limits.tick();
      const [event] = events.at(key >> 1);
      const copies = copyOf([local.context, local.hidden, event] as const);
      const [context, hidden, given] = copies;
      const before = values.intern(copies, id);
      try {
        purely(
          () => id,
          () => asModel(() => behaviour.react({ ...local, context, hidden }, given)),
        );
      } catch (error) {
        // A copy is none of the model's constants, which it may well be thrown by.
        if (!isWeftError(error)) throw error;
      }
      if (values.intern(copies, id) === before) continue;
      throw new ModelError(
        `${id}, on "${event.event?.type ?? event.type}", changes its context or the event in place. ` +
          'Copy it first, or say actor(machine, { mutates: true }).',
      );
    }
  }
}
