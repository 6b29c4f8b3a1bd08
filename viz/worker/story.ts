import type { Trace } from '../../sim/kernel/trace.ts';
import { messageOf, WeftError } from '../../sim/model/errors.ts';
import type { AnyModel } from '../../sim/model/model.ts';
import { isLiveness } from '../../sim/model/properties.ts';
import { SCENARIO_FORMAT, type Scenario } from '../../sim/model/scenario.ts';
import { type Diagram, diagramOf } from '../../sim/present/diagram/diagram.ts';
import { replay } from '../../sim/scenario/replay.ts';
import type { PanelSource } from '../panel.ts';

export interface Tab {
  readonly label: string;
  readonly panels: readonly string[];
}

/** A replayed scenario, as plain data for the page. */
export interface Story {
  /** With every parameter and step spelled out. */
  readonly scenario: Scenario;
  readonly diagram: Diagram;
  readonly tabs: readonly Tab[];
  /** The names of the invariants that were judged. */
  readonly invariants: readonly string[];
  readonly liveness: readonly string[];
  /** Why the replay stopped short. */
  readonly failure?: string;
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

export async function replayStory(model: AnyModel, scenario: Scenario): Promise<Replayed> {
  const { trace, problem } = await replay(model, scenario);
  if (!trace) {
    throw new WeftError(
      problem ??
        `Nothing to play: the model refuses these parameters, as the scenario expects ("${scenario.expect?.refused}").`,
    );
  }
  const panels = sources.filter((source) => source.appliesTo(trace));
  const labels = panels.map((source) => source.tab(trace));
  const { params, judged, properties } = trace.configuration;
  const steps = scenario.steps ?? trace.frames.flatMap(({ record }) => (record ? [record.step] : []));
  const story: Story = {
    scenario: { ...scenario, format: SCENARIO_FORMAT, params, steps },
    diagram: diagramOf(trace),
    tabs: [...new Set(labels)].map((label) => ({
      label,
      panels: panels.filter((_, index) => labels[index] === label).map(({ id }) => id),
    })),
    invariants: judged.filter(({ kind }) => kind === 'always').map(({ name }) => name),
    liveness: properties.filter(isLiveness).map(({ name }) => name),
    failure: trace.failure,
    problem,
  };
  return { story, trace };
}

/** A panel that fails says so in its own place, and the rest of the page goes on. */
export function computePanel(trace: Trace, id: string, frame: number): PanelData {
  try {
    const source = sources.find((candidate) => candidate.id === id);
    return { data: source?.compute(trace, Math.min(frame, trace.frames.length - 1)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
