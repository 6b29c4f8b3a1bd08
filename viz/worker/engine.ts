import { configure, type Selection } from '../../sim/model/configure.ts';
import { WeftError } from '../../sim/model/errors.ts';
import type { AnyModel } from '../../sim/model/model.ts';
import type { Control, Progress, Report } from '../../sim/model/report.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import { toSvg } from '../../sim/present/export/svg.ts';
import { type SimulateOptions, simulate } from '../../sim/random/simulate.ts';
import { check } from '../../sim/search/check.ts';
import { shrink } from '../../sim/shrink/shrink.ts';
import { type ActionGroup, actionsAt } from './actions.ts';
import { builtIns, infoOf, loadModel, type ModelInfo, type Setup, setupOf } from './models.ts';
import { computePanel, type PanelData, type Replayed, replayStory, type Story } from './story.ts';

/** The scenario that is open, or the variant that it is compared with. */
export type Slot = 'main' | 'variant';

export type Job =
  | { method: 'check'; options: { maxStates: number; probe: boolean; shrink: boolean } }
  | { method: 'simulate'; options: Pick<SimulateOptions, 'runs' | 'seed' | 'strategy' | 'keepGoing' | 'shrink'> };

type Listener = (progress: Progress) => void;

/** Well within what a browser lets one tab have. */
const MAX_MEMORY_MB = 1500;

/** All that the page asks of a worker. A worker serves one model. */
export class Engine {
  #loaded: AnyModel | undefined;
  readonly #slots = new Map<Slot, Replayed>();
  #job = new AbortController();

  builtIns(): ModelInfo[] {
    return builtIns.map(infoOf);
  }

  async load(key: string, code: string | undefined): Promise<ModelInfo> {
    this.#loaded = await loadModel(key, code);
    return infoOf(this.#loaded);
  }

  setup(selection: Selection): Setup {
    return setupOf(this.#model, selection);
  }

  /** If it fails, the slot keeps what it had. */
  async replay(slot: Slot, scenario: Scenario): Promise<Story> {
    const replayed = await replayStory(this.#model, scenario);
    this.#slots.set(slot, replayed);
    return replayed.story;
  }

  panels(slot: Slot, ids: readonly string[], frame: number): PanelData[] {
    return ids.map((id) => computePanel(this.#in(slot).trace, id, frame));
  }

  actions(frame: number, filter: string): ActionGroup[] {
    return actionsAt(this.#in('main').trace, frame, filter);
  }

  svg(): string {
    const { trace, story } = this.#in('main');
    return toSvg(trace, story.scenario.title);
  }

  run(selection: Selection, job: Job, listener: Listener): Promise<Report> {
    const configuration = configure(this.#model, selection);
    const control = this.#control(listener);
    return job.method === 'check'
      ? check(configuration, { ...job.options, maxMemoryMB: MAX_MEMORY_MB, ...control })
      : simulate(configuration, { ...job.options, ...control });
  }

  shrink(scenario: Scenario, listener: Listener): Promise<Scenario> {
    return shrink(this.#model, scenario, this.#control(listener));
  }

  /** The job then ends with what it has. */
  cancel(): void {
    this.#job.abort();
  }

  #control(listener: Listener): Control {
    this.#job = new AbortController();
    return { signal: this.#job.signal, onProgress: (progress) => void listener(progress) };
  }

  get #model(): AnyModel {
    if (!this.#loaded) throw new WeftError('No model is loaded.');
    return this.#loaded;
  }

  #in(slot: Slot): Replayed {
    const replayed = this.#slots.get(slot);
    if (!replayed) throw new WeftError('No scenario is open.');
    return replayed;
  }
}
