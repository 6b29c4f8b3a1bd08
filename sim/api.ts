import type { Arbitrary } from 'fast-check';
import type { CheckOptions as SearchOptions } from './check/check.ts';
import type { SimulateOptions as RunOptions } from './check/simulate.ts';
import type { ScheduleOptions } from './explore/random/schedules.ts';
import { configure } from './model/configure.ts';
import type { AnyModel, Model, Params } from './model/model.ts';
import type { Control, Report } from './model/report.ts';
import type { Scenario } from './model/scenario.ts';
import type { DrivenRun } from './trace/drive.ts';

// Every model imports this file, so each function loads its engine only when it is called.
export * from './index.ts';
export type { DrivenRun };

interface Selecting<TInput> {
  preset?: string;
  /** Laid over the preset's. */
  params?: Partial<TInput>;
  /** Judge just these properties. */
  only?: readonly string[];
}

export interface CheckOptions<TInput = Params> extends Selecting<TInput>, SearchOptions {}

export interface SimulateOptions<TInput = Params> extends Selecting<TInput>, RunOptions {}

export interface ReplayResult {
  /** The scenario did what its `expect` says. */
  ok: boolean;
  violated: string[];
  /** The model's view of the last state. */
  final: unknown;
  /** Why it is not ok. */
  problem?: string;
}

/** In Node, the audit can see the variables of a model's functions. */
const loadInspector = async (): Promise<unknown> => globalThis.process?.versions?.node && import('./node/inspector.ts');

/** The caller's scenario, validated and in today's format. */
async function readFor(model: AnyModel, scenario: Scenario): Promise<Scenario> {
  const [{ validateScenario }, { migrate }] = await Promise.all([
    import('./trace/parse.ts'),
    import('./trace/migrations/migrate.ts'),
  ]);
  return migrate(validateScenario(scenario), model);
}

/** A short random probe, then exhaustive search. */
export async function check<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput>,
  options: CheckOptions<NoInfer<TInput>> = {},
): Promise<Report> {
  const [engine] = await Promise.all([import('./check/check.ts'), loadInspector()]);
  return engine.check(configure(model as AnyModel, options), options);
}

/** Seeded random runs, on this thread. */
export async function simulate<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput>,
  options: SimulateOptions<NoInfer<TInput>> = {},
): Promise<Report> {
  const [engine] = await Promise.all([import('./check/simulate.ts'), loadInspector()]);
  return engine.simulate(configure(model as AnyModel, options), options);
}

/** Replays a scenario on `model`, whichever model the scenario names. */
export async function replay<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput>,
  scenario: Scenario,
): Promise<ReplayResult> {
  const [engine] = await Promise.all([import('./trace/replay.ts'), loadInspector()]);
  const current = await readFor(model as AnyModel, scenario);
  const { ok, violated, final, problem } = await engine.replay(model as AnyModel, current);
  return { ok, violated, final, ...(problem !== undefined && { problem }) };
}

/** A run of the model at its start, for the caller to drive. */
export async function start<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput>,
  options: Selecting<NoInfer<TInput>> = {},
): Promise<DrivenRun> {
  const { drive } = await import('./trace/drive.ts');
  const configuration = configure(model as AnyModel, options);
  await model.prepare?.();
  return drive(configuration, options.only);
}

/** A smaller scenario that violates the same property. */
export async function shrink<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput>,
  scenario: Scenario,
  control: Control = {},
): Promise<Scenario> {
  const engine = await import('./trace/shrink/shrink.ts');
  return engine.shrink(model as AnyModel, await readFor(model as AnyModel, scenario), control);
}

/** A fast-check arbitrary of the model's runs, each as a scenario. */
export async function schedules<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput>,
  options: Omit<ScheduleOptions, 'params'> & { params?: Partial<NoInfer<TInput>> } = {},
): Promise<Arbitrary<Scenario>> {
  const engine = await import('./explore/random/schedules.ts');
  return engine.schedules(model as AnyModel, options);
}
