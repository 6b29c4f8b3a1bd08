import type { AnyModel, Control, Progress, Scenario } from '../../sim/viewer.ts';
import { shrink, toSvg, WeftError } from '../../sim/viewer.ts';
import type { CheckRequest } from '../check-request.ts';
import { type ActionGroup, actionsAt } from './actions.ts';
import { answer, type CheckResponse } from './answer.ts';
import { builtIns, infoOf, loadModel, type ModelInfo, type Setup, setupOf } from './models.ts';
import { computePanel, type PanelData, type Replayed, replayDerived, replayStory, type Story } from './story.ts';

/** The scenario that is open, or the variant that it is compared with. */
export type StorySlot = 'main' | 'variant';

type Listener = (progress: Progress) => void;

/** All that the page asks of a worker. A worker serves one model. */
export class WorkerApi {
  #loaded: AnyModel | undefined;
  readonly #slots = new Map<StorySlot, Replayed>();
  #job = new AbortController();

  builtIns(): ModelInfo[] {
    return builtIns.map((model) => infoOf(model));
  }

  async load(key: string, code: string | undefined): Promise<ModelInfo> {
    this.#loaded = await loadModel(key, code);
    return infoOf(this.#loaded, code === undefined ? undefined : key);
  }

  setup(request: CheckRequest): Setup {
    return setupOf(this.#model, request);
  }

  /** If it fails, the slot keeps what it had. */
  async replay(slot: StorySlot, scenario: Scenario, derived = false): Promise<Story> {
    const replayed = await (derived ? replayDerived : replayStory)(this.#model, scenario);
    this.#slots.set(slot, replayed);
    return replayed.story;
  }

  panels(slot: StorySlot, ids: readonly string[], frame: number): PanelData[] {
    return ids.map((id) => computePanel(this.#in(slot), id, frame));
  }

  actions(frame: number, filter: string): ActionGroup[] {
    return actionsAt(this.#in('main').trace, frame, filter);
  }

  svg(): string {
    const { trace, story } = this.#in('main');
    return toSvg(trace, story.scenario.title, story.scenario.expect?.violates);
  }

  answer(request: CheckRequest, listener: Listener): Promise<CheckResponse> {
    return answer(this.#model, request, this.#control(listener));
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

  #in(slot: StorySlot): Replayed {
    const replayed = this.#slots.get(slot);
    if (!replayed) throw new WeftError('No scenario is open.');
    return replayed;
  }
}
