// A program model's `processes`, `setup` and `verify` each name an export, and may say how and where it runs.
import { refuseUnknown } from '../../model/validate.ts';
import type { ProcessSpec } from './state.ts';

/** An export's name, or the name with where it runs. */
export type Entry<TMore = unknown> =
  | string
  | ({
      run: string;
      /** The name of its computer, which has a disk, a store and an origin of its own. All that name none share one. */
      host?: string;
      /** It has the globals of a browser tab. The tabs of a host share one origin. */
      tab?: boolean;
    } & TMore);

export type ProcessEntry = Entry<{
  /** It starts again after a kill or a power loss. */
  restart?: boolean;
  /** It starts before the others, need not return, and may wait for ever. */
  server?: boolean;
}>;

export type Process = Pick<ProcessSpec, 'entry' | 'restart' | 'server' | 'tab'> & { readonly host?: string };

/** `flags` are the fields beside `tab` that may be true or false. */
export function processOf(what: string, given: ProcessEntry, flags: readonly string[] = []): Process {
  const { run, host, ...options } = typeof given === 'string' ? { run: given, host: undefined } : { ...given };
  const fields = ['run', ...flags, 'tab', 'host'];
  refuseUnknown(`field of ${what}`, Object.keys(options), fields);
  if (typeof run !== 'string') throw new Error(`${what} must be an export's name, or { ${fields.join(', ')} }.`);
  for (const [name, value] of Object.entries(options)) {
    if (typeof (value ?? false) !== 'boolean') throw new Error(`"${name}" of ${what} must be true or false.`);
  }
  if (host !== undefined && !(typeof host === 'string' && /^[\p{L}\d_-]+$/u.test(host)))
    throw new Error(`the host of ${what} must be a name of letters, digits, - and _.`);
  return { entry: run, host, ...options };
}
