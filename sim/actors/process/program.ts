import { DEVICE_ACTORS, type Seed } from '../../devices/registry.ts';
import { customActor } from '../../kernel/behaviour.ts';
import { canonicalJson } from '../../kernel/json.ts';
import type { CustomActor } from '../../model/actor.ts';
import { ModelError } from '../../model/errors.ts';
import { buildsFormat1 } from '../../model/format-1.ts';
import { refuseUnknown } from '../../model/validate.ts';
import { processBehaviour } from './behaviour.ts';
import { type Functions, functionsOf } from './functions.ts';
import type { Code } from './runtime/bundle.ts';
import { runSetup } from './setup.ts';
import { DEFAULT_BOUNDS, DEFAULT_REPEATS, type ProcessOptions, type ProcessSpec } from './state.ts';

const OPTIONS = [
  'params',
  'restart',
  'server',
  'tab',
  'repeats',
  'latencyMs',
  'kills',
  'ioErrors',
  'shortWrites',
  ...DEVICE_ACTORS,
  'bounds',
];

/** A parameter called `latencyMs` can only be the model's own there. */
const FORMAT_1 = { isFormat1: true, latencyMs: undefined };

export type Loader = (file: URL) => Promise<Code>;

/** A file of ordinary Node code, whose exports can be actors. */
export interface Program {
  /** Bundles the code. A model's `prepare` must wait for it. */
  prepare(): Promise<void>;
  /** Runs an export alone, and gives what it leaves behind, for `disk()` and `store()`. */
  setup(entry: string, params?: unknown, options?: Pick<ProcessOptions, 'tab'>): Seed;
  /** An actor that runs an export. */
  process(entry: string, options?: ProcessOptions): CustomActor;
  /** The exported functions, for a model to call. Each runs its promises and timers to their end before it returns. */
  functions<TExports = Record<string, (...values: unknown[]) => unknown>>(): Promise<Functions<TExports>>;
}

export interface LoadedProgram extends Program {
  code(): Code;
  actor(spec: ProcessSpec): CustomActor;
}

export function checkBounds(bounds: ProcessOptions['bounds'] = {}): void {
  refuseUnknown('bound', Object.keys(bounds), Object.keys(DEFAULT_BOUNDS));
  for (const [name, value] of Object.entries(bounds)) {
    if (!Number.isInteger(value) || value < 0) throw new Error(`bounds.${name} is ${value}, not a whole number.`);
  }
}

export function programAt(file: URL, load: Loader): LoadedProgram {
  if (!(file instanceof URL)) throw new ModelError("A program's code is given as new URL('./FILE', import.meta.url).");
  let loading: Promise<Code> | undefined;
  let loaded: Code | undefined;
  let seed: { key: string; value: Seed } | undefined;
  const code = (): Code => {
    if (!loaded)
      throw new ModelError('The program is not loaded yet: give its prepare to defineModel.', { code: 'not-prepared' });
    return loaded;
  };
  const actor = (spec: ProcessSpec): CustomActor => ({
    ...customActor((id, ids, skips) =>
      processBehaviour(id, ids, code(), { ...spec, skips, ...(buildsFormat1() && FORMAT_1) }),
    ),
    scope: { repeats: spec.repeats ?? DEFAULT_REPEATS, ...(spec.latencyMs && { latencyMs: spec.latencyMs }) },
  });
  async function prepare(): Promise<void> {
    loading ??= load(file);
    loaded = await loading;
  }
  return {
    code,
    actor,
    prepare,
    async functions<TExports>() {
      await prepare();
      return functionsOf(code()) as Functions<TExports>;
    },
    setup(entry, params = {}, { tab } = {}) {
      // One job builds the same system several times.
      const key = canonicalJson([entry, params, tab, buildsFormat1()]);
      if (seed?.key !== key) seed = { key, value: runSetup(code(), entry, params, tab) };
      return seed.value;
    },
    process(entry, options = {}) {
      refuseUnknown('option of a process', Object.keys(options), OPTIONS);
      checkBounds(options.bounds);
      return actor({ ...options, entry, watched: false });
    },
  };
}
