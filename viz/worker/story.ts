import type { AnyModel, Replay, Scenario, Step, Trace } from '../../sim/viewer.ts';
import {
  configure,
  count,
  type Diagram,
  diagramOf,
  groundsOf,
  isWeftError,
  type ModelError,
  mapLeaves,
  matchName,
  messageOf,
  migrate,
  replay,
  spelledBy,
  spellStep,
  WeftError,
} from '../../sim/viewer.ts';
import type { PropertyInfo } from '../check-request.ts';
import type { PanelSource } from '../panel.ts';
import { propertiesOf } from './models.ts';
import { boundaryNote, warningsAbout } from './warnings.ts';

export interface Tab {
  readonly label: string;
  readonly panels: readonly string[];
}

/** A replayed scenario, as plain data for the page. */
export interface Story {
  /** With every parameter, its steps, and each opt-in property that is judged. */
  readonly scenario: Scenario;
  /** The steps that the replay took, in full. */
  readonly taken: readonly Step[];
  readonly diagram: Diagram;
  readonly tabs: readonly Tab[];
  /** Those that one run can violate. */
  readonly properties: readonly PropertyInfo[];
  /** Inherited properties that the model lacks with these parameters. */
  readonly lacking: readonly string[];
  /** Why finding no violation is no pass. */
  readonly warnings: readonly string[];
  /** What else to know, as sentences. */
  readonly notes: readonly string[];
  /** The frames that the first violation rests on, if not on all. */
  readonly grounds?: readonly number[];
  /** Why the replay stopped short. */
  readonly failure?: string;
  /** The failure is that the next step is not enabled. */
  readonly isBlocked: boolean;
  /** How the replay differs from what the scenario expects. */
  readonly problem?: string;
}

export interface Replayed {
  readonly story: Story;
  readonly trace: Trace;
}

export type PanelData = { readonly data: unknown } | { readonly problem: string };

const sources = Object.values(
  import.meta.glob<PanelSource>('../panels/**/*.source.ts', { eager: true, import: 'default' }),
).sort((first, second) => first.order - second.order);

function tabsOf(trace: Trace): Tab[] {
  const panels = sources.filter((source) => source.appliesTo(trace));
  const labels = panels.map((source) => source.tab(trace));
  return [...new Set(labels)].map((label) => ({
    label,
    panels: panels.filter((_, index) => labels[index] === label).map(({ id }) => id),
  }));
}

/** If the model throws, the run ends before that step, with the error as its failure. */
async function replayUntilError(model: AnyModel, scenario: Scenario): Promise<Replay & { threw?: true }> {
  try {
    return await replay(model, scenario);
  } catch (error) {
    const steps = isWeftError(error) ? (error as ModelError).steps : undefined;
    if (!steps?.length) throw error;
    const { trace, ...result } = await replayUntilError(model, {
      ...scenario,
      steps: steps.slice(0, -1),
      loop: undefined,
      expect: { violates: scenario.expect?.violates },
    });
    const failure = `Step ${steps.length}, ${spellStep(steps[steps.length - 1])}, fails: ${messageOf(error)}`;
    return { ...result, threw: true, trace: trace && { ...trace, failure } };
  }
}

function refusal(model: AnyModel, { params, expect }: Scenario): WeftError {
  try {
    configure(model, { params });
    return new WeftError('Nothing to play.');
  } catch (error) {
    return new WeftError(
      `Nothing to play. As the scenario expects, its input is refused. ${messageOf(error).replace(` (${expect?.refused})`, '')}`,
    );
  }
}

function fixedNote({ followed, steps, states }: NonNullable<Replay['fixed']>): string {
  const searched = `a search near them covered ${count(states, 'state')}`;
  return `Kept as fixed: the model follows ${followed} of its ${count(steps, 'step')}, and ${searched}.`;
}

export async function replayStory(
  model: AnyModel,
  given: Scenario,
  lacking: readonly string[] = [],
): Promise<Replayed> {
  const scenario = migrate(given, model);
  const { trace, problem, vacuity, fixed, threw } = await replayUntilError(model, scenario);
  if (!trace) throw problem ? new WeftError(problem) : refusal(model, scenario);
  const { configuration, frames, failure } = trace;
  const properties = propertiesOf(configuration).filter(({ kind }) => kind !== 'sometimes');
  const isNamed = (name: string): boolean => matchName(name, scenario.judge ?? []) !== undefined;
  const judge = properties.flatMap(({ name, judged, optIn }) => (judged && (optIn || isNamed(name)) ? name : []));
  const taken = frames.flatMap(({ record }) => record?.step ?? []);
  const diagram = diagramOf(trace, scenario.expect?.violates);
  const [lead] = diagram.violations;
  const story: Story = {
    scenario: {
      ...scenario,
      params: configuration.params,
      steps: scenario.steps ?? taken,
      judge: judge.length > 0 ? judge : undefined,
    },
    taken,
    diagram,
    tabs: tabsOf(trace),
    properties,
    lacking,
    warnings: [
      ...lacking.map((name) => `${name} was not judged: the model has no such property with these parameters.`),
      ...(lead || failure ? [] : warningsAbout(trace, vacuity)),
    ],
    notes: [boundaryNote(trace) ?? [], fixed ? fixedNote(fixed) : []].flat(),
    grounds: lead && groundsOf(trace, lead),
    failure,
    isBlocked: failure !== undefined && !threw && taken.length < (scenario.steps?.length ?? 0),
    // That it checks nothing is among the warnings.
    problem: problem === vacuity ? undefined : problem,
  };
  return { story, trace };
}

/**
 * Replays a branch or a variant. It is judged on what it inherits, as far as its parameters allow, and comes to
 * expect what it does, so that it replays cleanly once saved.
 */
export async function replayDerived(model: AnyModel, scenario: Scenario): Promise<Replayed> {
  const names = configure(model, { params: scenario.params }).properties.map(({ name }) => name);
  const has = (name: string): boolean => matchName(name, names) !== undefined;
  const inherited = [...new Set([...(scenario.judge ?? []), scenario.expect?.violates ?? []].flat())];
  const expected = scenario.expect?.violates;
  const expect = { violates: expected && has(expected) ? expected : null };
  const lacking = inherited.filter((name) => !has(name));
  const { story, trace } = await replayStory(
    model,
    { ...scenario, judge: scenario.judge?.filter(has), expect },
    lacking,
  );
  const violates = story.diagram.violations.at(0)?.property ?? null;
  return { trace, story: { ...story, problem: undefined, scenario: { ...story.scenario, expect: { violates } } } };
}

/** A panel that fails says so in its own place, and the rest of the page goes on. */
export function computePanel({ trace, story }: Replayed, id: string, frame: number): PanelData {
  try {
    const source = sources.find((candidate) => candidate.id === id);
    const data = source?.compute(trace, Math.min(frame, trace.frames.length - 1), story.diagram.violations.at(0));
    const spell = (leaf: unknown): unknown => (typeof leaf === 'string' ? spelledBy(trace.configuration, leaf) : leaf);
    return { data: trace.configuration.model.spell ? mapLeaves(data, spell) : data };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
