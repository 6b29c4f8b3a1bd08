import './story.css';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { sameJson } from '../../sim/kernel/json.ts';
import type { Scenario, Step } from '../../sim/model/scenario.ts';
import type { Change } from '../../sim/node/viewer/host.ts';
import { causalPast } from '../../sim/present/diagram/diagram.ts';
import type { App, Opening, Page } from '../app.ts';
import { complain, notify } from '../notice.ts';
import { count } from '../text.ts';
import type { ModelInfo } from '../worker/models.ts';
import type { Session } from '../worker/session.ts';
import type { Story } from '../worker/story.ts';
import { Comparison } from './compare.ts';
import { controls, playerKey } from './controls.ts';
import { DiagramView } from './diagram.ts';
import { Explorer } from './explore.ts';
import { heading } from './heading.ts';
import { legend } from './legend.ts';
import { PanelStack } from './panels.ts';
import { Player } from './player.ts';
import { Sharing } from './sharing.ts';
import { Shrinking } from './shrinking.ts';
import { StepList } from './steps.ts';
import { type TabSpec, Tabs } from './tabs.ts';
import { asFound } from './variant.ts';
import { verdictView } from './verdict.ts';

function climax({ diagram: { violations, nodes }, scenario }: Story): number {
  const violation = violations.find(({ property }) => property === scenario.expect?.violates) ?? violations.at(0);
  return violation?.at ?? nodes.length - 1;
}

/** One scenario, and the branches taken from it. */
export class StoryPage implements Page {
  readonly name = 'story';
  readonly element = Object.assign(document.createElement('div'), { className: 'story' });
  readonly #app: App;
  readonly #session: Session;
  readonly #model: ModelInfo;
  readonly #opening: Opening;
  readonly #player = new Player((duration) => this.#draw(duration));
  readonly #diagram = new DiagramView((frame) => this.#player.seek(frame, true));
  readonly #steps = new StepList(this.#player);
  readonly #tabs = new Tabs();
  readonly #explorer: Explorer;
  readonly #sharing: Sharing;
  readonly #earlier: { story: Story; frame: number }[] = [];
  #story: Story;
  /** The parts of the page that change with the story, and not with the step. */
  #fixed: { account?: TemplateResult; legend?: TemplateResult } = {};
  #shrinking: Shrinking | undefined;

  constructor(app: App, session: Session, model: ModelInfo, story: Story, opening: Opening) {
    [this.#app, this.#session, this.#model, this.#story, this.#opening] = [app, session, model, story, opening];
    this.#explorer = new Explorer(session, (frame, step) => this.#branch(frame, step));
    this.#sharing = new Sharing(app, session);
  }

  get title(): string {
    return this.#story.scenario.title ?? this.#model.name;
  }

  enter(): void {
    this.#present(this.#story, this.#opening.step ?? climax(this.#story));
    this.element.querySelector('h1')?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  leave(): void {
    this.#player.stop();
    this.#shrinking?.stop();
    for (const part of [this.#diagram, this.#tabs, this.#sharing]) part.dispose();
    this.#session.end();
  }

  tools(): TemplateResult | typeof nothing {
    return this.#sharing.tools();
  }

  onKey(event: KeyboardEvent): void {
    playerKey(event, this.#player, this.#story.diagram);
  }

  async onHostChange({ host, model, file }: Change): Promise<void> {
    const followed = this.#earlier.length === 0 ? this.#opening.file : undefined;
    const saved = host.scenarios.find((entry) => entry.file === followed)?.scenario;
    if (model !== this.#story.scenario.model && !(saved && file === followed)) return;
    const opening = { step: this.#player.frame, file: followed, replace: true };
    if (await this.#app.open(saved ?? this.#story.scenario, opening)) notify(`Reloaded ${model ?? file}.`);
  }

  /** Replays a scenario that stems from this one in its place. */
  async #derive(scenario: Scenario, frame?: number, undoable = true): Promise<void> {
    const story = asFound(await this.#session.engine.replay('main', scenario));
    if (undoable) this.#earlier.push({ story: this.#story, frame: this.#player.frame });
    this.#present(story, frame ?? climax(story));
  }

  async #branch(frame: number, step: Step): Promise<void> {
    const { model, params, steps = [] } = this.#story.scenario;
    if (frame < this.#player.last && sameJson(step, steps[frame])) return this.#player.step(1);
    const origin = this.#earlier[0]?.story ?? this.#story;
    const expect = { violates: origin.scenario.expect?.violates };
    const title = origin.scenario.title && `A branch of “${origin.scenario.title}”`;
    const branch = { model, title, params, steps: [...steps.slice(0, frame), step], expect };
    await this.#derive(branch, frame + 1).catch(complain);
  }

  async #undo(): Promise<void> {
    const earlier = this.#earlier.pop();
    if (!earlier) return;
    await this.#session.engine.replay('main', earlier.story.scenario);
    this.#present(earlier.story, earlier.frame);
  }

  async #shrink(): Promise<void> {
    if (this.#shrinking) return this.#shrinking.stop();
    const [original, length] = [this.#story, this.#player.last];
    this.#shrinking = new Shrinking();
    this.#draw(0);
    try {
      await this.#shrinking.run(asFound(original).scenario, async (shorter) => {
        await this.#derive(shorter, undefined, this.#story === original);
        notify(`Shrinking: ${length} → ${count(this.#player.last, 'step')}…`, 'busy');
      });
      const shrunk = `Shrunk from ${length} to ${count(this.#player.last, 'step')}.`;
      if (this.element.isConnected) notify(this.#player.last < length ? shrunk : 'No shorter run was found.');
    } finally {
      this.#shrinking = undefined;
      if (this.element.isConnected) this.#draw(0);
    }
  }

  #tabSpecs(story: Story): TabSpec[] {
    const [session, model] = [this.#session, this.#model];
    const adopt = (scenario: Scenario): unknown => this.#derive(scenario, this.#player.frame).catch(complain);
    const panels = story.tabs.map(({ label, panels }) => ({
      label,
      create: () => new PanelStack(session, 'main', panels),
    }));
    const compare = { label: 'Compare', create: () => new Comparison(session, model, story, adopt) };
    return Object.keys(model.fields).length > 0 ? [...panels, compare] : panels;
  }

  #present(story: Story, frame: number): void {
    const { scenario, diagram } = story;
    const run = (): void => this.#app.run(scenario.model, scenario.params);
    this.#story = story;
    this.#fixed = {
      account: html`${heading(scenario, this.#model, run)} ${verdictView(story, (at) => this.#player.seek(at))}`,
      legend: legend(diagram),
    };
    this.#diagram.load(diagram);
    this.#tabs.load(this.#tabSpecs(story));
    this.#player.load(diagram.nodes.length - 1, diagram.loop, frame);
    this.#sharing.load(scenario, this.#player.frame);
    this.#app.drawHeader();
  }

  #draw(duration: number): void {
    const { diagram, scenario } = this.#story;
    const { frame, selected, last } = this.#player;
    const past = selected ? causalPast(diagram, frame) : undefined;
    // First, so that the worker computes while the page draws.
    this.#tabs.draw(frame, duration);
    render(this.#template(), this.element);
    this.#steps.draw(diagram, past);
    this.#diagram.draw(frame, duration, past);
    this.#explorer.draw(frame, frame < last ? scenario.steps?.[frame] : undefined);
    this.#sharing.follow(frame);
  }

  #template(): TemplateResult {
    const { diagram, failure } = this.#story;
    const busy = this.#shrinking !== undefined;
    const explore = (): void => {
      this.#explorer.toggle();
      this.#draw(0);
    };
    const shrink = html`<button @click=${() => this.#shrink()}>${busy ? 'Stop shrinking' : 'Shrink'}</button>`;
    return html`<div class="telling">
        <section class="account" aria-label="What happened" tabindex="0">${this.#fixed.account}</section>
        ${this.#steps.element}
        <div class="branching">
          <button aria-expanded=${this.#explorer.open} @click=${explore}>Explore from step ${this.#player.frame}</button>
          ${diagram.violations.length > 0 && !failure ? shrink : nothing}
          <button ?disabled=${this.#earlier.length === 0 || busy} @click=${() => this.#undo()}>Undo</button>
        </div>
        ${this.#explorer.element}
      </div>
      <div class="showing">
        <section class="card timeline" aria-label="Diagram">
          ${this.#diagram.element}
          <ul class="legend muted" aria-label="Legend">${this.#fixed.legend}</ul>
        </section>
        <section class="player" aria-label="Player">${controls(this.#player, diagram)}</section>
        ${this.#tabs.element}
      </div>`;
  }
}
