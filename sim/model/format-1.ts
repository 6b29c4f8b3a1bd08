// A program's steps that were saved in format 1 do not fit Node's loop. There a process ended once its export had
// returned and its calls were answered, with no `exit` event; each immediate was a step; no timer repeated, and no draw
// was a step; and the disk held only / and /tmp. Such a scenario gets one more parameter, which any model accepts and
// none sees. As the model's own code makes the actors and cannot hand it on, they ask for it while the system is built.
import type { Params } from './model.ts';

export const FORMAT_PARAM = 'weft.format';

// On the global object, because a user's model may import another copy of Weft than the one that runs it.
const IS_FORMAT_1 = Symbol.for(FORMAT_PARAM);

/** Whether the system that is being built is to replay steps of format 1. */
export const buildsFormat1 = (): boolean => Reflect.get(globalThis, IS_FORMAT_1) === true;

export function inFormatOf<TResult>(params: Params, build: () => TResult): TResult {
  const outer = buildsFormat1();
  Reflect.set(globalThis, IS_FORMAT_1, params[FORMAT_PARAM] === 1);
  try {
    return build();
  } finally {
    Reflect.set(globalThis, IS_FORMAT_1, outer);
  }
}
