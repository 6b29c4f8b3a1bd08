import './story.css';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { guard } from 'lit-html/directives/guard.js';
import type { Scenario, Step } from '../../sim/viewer.ts';
import { causalPast, LONG_RUN, sameJson } from '../../sim/viewer.ts';
import type { App, Earlier, Opening, Page, Visit } from '../app.ts';
import { host, isConnected } from '../host.ts';
import { clearNotice, complain, notify } from '../notice.ts';
import { count } from '../text.ts';
import type { ModelInfo } from '../worker/models.ts';
import type { Session } from '../worker/session.ts';
import type { Story } from '../worker/story.ts';
import { type ComparedValue, CompareTab } from './compare.ts';
import { controls, playerKey } from './controls.ts';
import { branchOf, playablePartOf, rejudged, shortened } from './derived.ts';
import { Explorer } from './explore.ts';
import { descriptionView, heading, propertyChooser } from './heading.ts';
import { PanelStack } from './panels.ts';
import { Player } from './player.ts';
import { Sharing } from './sharing.ts';
import { Shrinking } from './shrinking.ts';
import { StepList } from './steps.ts';
import { type TabSpec, Tabs } from './tabs.ts';
import { Timeline } from './timeline.ts';
import { troubleView, verdictView } from './verdict.ts';
import { VisibleRange } from './visible-range.ts';

const REPLAYING = 'Its code or its file has changed, and it is being replayed.';
/** As in story.css. */
const ONE_COLUMN = matchMedia('(width < 860px)');

const climax = ({ diagram, taken }: Story): number => diagram.violations.at(0)?.at ?? taken.length;

/** One scenario, and the branches taken from it. */
export class StoryPage implements Page {
  readonly name = 'story';
  readonly element = Object.assign(document.createElement('div'), { className: 'story' });
  readonly #app: App;
  readonly #session: Session;
  readonly #model: ModelInfo;
  readonly #opening: Opening;
  readonly #player = new Player((duration) => this.#draw(duration));
  readonly #timeline = new Timeline(this.#player);
  readonly #steps = new StepList(this.#player, () => this.#refold());
  readonly #tabs = new Tabs();
  readonly #explorer: Explorer;
  readonly #sharing: Sharing;
  readonly #earlier: Earlier[];
  readonly #compared: ComparedValue = {};
  /** The scenario as it was given, to tell when its file has changed. */
  readonly #source: Scenario;
  #story: Story;
  #visible: VisibleRange;
  #shrinking: Shrinking | undefined;
  /** What shrinking has made, or could not shorten. */
  #shrunk: { story: Story; shorter: boolean } | undefined;
  /** Why the story has not been replayed after a change to its model or its file. */
  #outdated: string | undefined;

  constructor(app: App, session: Session, model: ModelInfo, story: Story, opening: Opening, source: Scenario) {
    [this.#app, this.#session, this.#model, this.#story, this.#opening] = [app, session, model, story, opening];
    [this.#source, this.#earlier] = [source, [...(opening.earlier ?? [])]];
    this.#visible = new VisibleRange(story, this.#earlier.length === 0);
    this.#explorer = new Explorer(session, (frame, step) => this.#branch(frame, step));
    if (opening.exploring ?? story.scenario.steps?.length === 0) this.#explorer.toggle();
    this.#sharing = new Sharing(app, session, () => this.#visit);
  }

  get title(): string {
    return this.#story.scenario.title ?? this.#model.name;
  }

  enter(): void {
    ONE_COLUMN.onchange = () => this.#draw(0);
    this.#present(this.#story, this.#opening.step ?? climax(this.#story), this.#visible, this.#opening.tab);
    this.element.querySelector('h1')?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  leave(): void {
    ONE_COLUMN.onchange = null;
    this.#player.stop();
    this.#shrinking?.stop();
    for (const part of [this.#timeline, this.#steps, this.#tabs, this.#sharing]) part.dispose();
    this.#session.end();
  }

  tools(): TemplateResult | typeof nothing {
    return this.#sharing.tools(this.title, this.#outdated !== undefined);
  }

  onKey(event: KeyboardEvent): void {
    playerKey(event, this.#player, this.#story.diagram);
  }

  async catchUp(): Promise<void> {
    const file = this.#earlier.length === 0 ? this.#opening.file : undefined;
    const saved = host().scenarios.find((entry) => entry.file === file)?.scenario;
    const isEdited = saved !== undefined && !sameJson(saved, this.#source);
    if (!isConnected()) return;
    if (!isEdited && !this.#session.isOutdated) {
      // The change has been undone, and its replay may be one that never ends.
      if (this.#outdated === REPLAYING) this.#app.abandonOpening();
      return this.#outdate(host().unreadable.find((entry) => entry.file === file)?.problem);
    }
    this.#outdate(REPLAYING);
    const problem = await this.#app.open(saved ?? this.#story.scenario, { ...this.#visit, replace: true });
    if (problem === undefined) notify(`Reloaded ${isEdited ? file : this.#model.key}.`);
    else this.#outdate(problem);
  }

  get #visit(): Visit {
    const { file } = this.#opening;
    return {
      step: this.#player.frame,
      file,
      earlier: this.#earlier,
      tab: this.#tabs.label,
      exploring: this.#explorer.open,
    };
  }

  #outdate(problem: string | undefined): void {
    if (problem === this.#outdated) return;
    this.#outdated = problem;
    this.element.classList.toggle('outdated', problem !== undefined);
    if (problem === undefined) clearNotice();
    this.#app.drawHeader();
    this.#draw(0);
  }

  /** Replays a scenario that stems from this one in its place. What the user does ends a shrinking, and is not undone by it. */
  async #derive(scenario: Scenario, frame?: number): Promise<void> {
    this.#shrinking?.stop();
    await this.#replace(scenario, frame, true).catch(complain);
  }

  async #replace(scenario: Scenario, frame: number | undefined, undoable: boolean): Promise<void> {
    const replayed = await this.#session.api.replay('main', scenario, true);
    // With the very steps that were sent, which the runs before it share: the browser's history holds them all.
    const story = { ...replayed, scenario: { ...replayed.scenario, steps: scenario.steps } };
    if (undoable) this.#earlier.push({ scenario: this.#story.scenario, step: this.#player.frame });
    this.#present(story, frame ?? climax(story), new VisibleRange(story, false));
  }

  async #branch(frame: number, step: Step): Promise<void> {
    if (sameJson(step, this.#story.taken[frame])) return this.#player.step(1);
    await this.#derive(branchOf(this.#story, frame, step), frame + 1);
  }

  async #adopt(variant: Story): Promise<void> {
    await this.#derive(playablePartOf(variant), this.#player.frame);
    if (variant.failure) notify(`Kept the ${count(variant.taken.length, 'step')} that can be taken.`);
  }

  async #undo(): Promise<void> {
    this.#shrinking?.stop();
    const earlier = this.#earlier.at(-1);
    if (!earlier) return;
    const story = await this.#session.api.replay('main', earlier.scenario);
    if (earlier !== this.#earlier.at(-1)) return;
    this.#earlier.pop();
    this.#present(story, earlier.step, new VisibleRange(story, this.#earlier.length === 0));
    await this.catchUp();
  }

  async #shrink(): Promise<void> {
    if (this.#shrinking) return this.#shrinking.stop();
    const original = this.#story;
    const { length } = original.taken;
    const expect = { violates: original.diagram.violations[0].property };
    let shortest = original;
    this.#shrinking = new Shrinking();
    this.#draw(0);
    try {
      const finished = await this.#shrinking.run(
        { ...original.scenario, steps: original.taken, expect },
        async (shorter) => {
          await this.#replace({ ...shortened(original, shorter), expect }, undefined, shortest === original);
          shortest = this.#story;
          this.#shrunk = { story: shortest, shorter: true };
          notify(`Shrinking: ${length} → ${count(shortest.taken.length, 'step')}…`, 'lasting');
        },
      );
      const shorter = shortest !== original;
      const gain = `from ${length} to ${count(shortest.taken.length, 'step')}`;
      const stopped = shorter ? `Stopped shrinking, having got ${gain}.` : 'Stopped shrinking, with the run as it was.';
      if (finished) this.#shrunk = { story: shortest, shorter };
      if (this.element.isConnected)
        notify(finished ? (shorter ? `Shrunk ${gain}.` : 'No shorter run was found.') : stopped);
    } finally {
      this.#shrinking = undefined;
      if (this.element.isConnected) this.#draw(0);
    }
  }

  #tabSpecs(story: Story): TabSpec[] {
    const [session, model] = [this.#session, this.#model];
    const panels = story.tabs.map(({ label, panels }) => ({
      label,
      create: () => new PanelStack(session, 'main', panels),
    }));
    const create = (): CompareTab =>
      new CompareTab(session, model, story, this.#compared, (variant) => this.#adopt(variant));
    return Object.keys(model.fields).length > 0 ? [...panels, { label: 'Compare', create }] : panels;
  }

  #present(story: Story, frame: number, visible: VisibleRange, tab?: string): void {
    const hadFocus = this.element.contains(document.activeElement);
    [this.#story, this.#visible] = [story, visible];
    this.#timeline.load(story.diagram, visible);
    this.#tabs.load(this.#tabSpecs(story), tab);
    this.#player.load(story.taken.length, story.diagram.loop, frame);
    this.#sharing.load(story.scenario);
    this.#app.drawHeader();
    if (hadFocus && !this.element.contains(document.activeElement))
      this.element.querySelector('h1')?.focus({ preventScroll: true });
  }

  #refold(): void {
    this.#timeline.load(this.#story.diagram, this.#visible);
    this.#draw(0);
  }

  #draw(duration: number): void {
    const { diagram, taken } = this.#story;
    const { frame, selected } = this.#player;
    const past = selected ? causalPast(diagram, frame) : undefined;
    // First, so that the worker computes while the page draws.
    this.#tabs.draw(frame, duration);
    render(this.#template(), this.element);
    this.#steps.draw(diagram, this.#visible, past);
    this.#timeline.draw(duration, past);
    this.#explorer.draw(frame, taken[frame]);
    this.#sharing.follow();
  }

  #account(): TemplateResult {
    const story = this.#story;
    const shrunk = this.#shrunk?.story === story ? this.#shrunk : undefined;
    const isWordy = story.taken.length > LONG_RUN || this.#visible.unrelated > 0;
    const offer = html`<p class="offer">
      <span>${count(story.taken.length, 'step')}${this.#visible.unrelated > 0 ? `, ${this.#visible.unrelated} of them unrelated` : ''}.</span>
      <button class="primary" @click=${() => this.#shrink()}>Look for a shorter run</button>
    </p>`;
    const outdated = this.#outdated && troubleView('No verdict: this run is out of date', this.#outdated);
    return html`${heading(story.scenario, this.#model, () => this.#app.run(story.scenario))}
      ${this.#canShrink && isWordy && !shrunk && !this.#shrinking ? offer : nothing}
      ${outdated ?? verdictView(story, (at) => this.#player.seek(at))} ${descriptionView(story.scenario, shrunk?.shorter === true)}
      ${propertyChooser(story, (name, ticked) => this.#derive(rejudged(story, name, ticked), this.#player.frame))}`;
  }

  get #canShrink(): boolean {
    return this.#story.diagram.violations.length > 0 && !this.#story.failure && !this.#outdated;
  }

  #template(): TemplateResult {
    const explore = (): void => {
      this.#explorer.toggle();
      this.#draw(0);
    };
    const shrink = html`<button @click=${() => this.#shrink()}>${this.#shrinking ? 'Stop shrinking' : 'Shrink'}</button>`;
    const account = html`<section class="account" aria-label="What happened" tabindex="0">
      ${guard([this.#story, this.#shrinking, this.#shrunk, this.#outdated], () => this.#account())}
    </section>`;
    // Undo is never `disabled`, which would take the focus from it.
    const steps = html`${this.#steps.element}
      <div class="branching">
        <button aria-expanded=${this.#explorer.open} @click=${explore}>Explore from step ${this.#player.frame}</button>
        ${this.#canShrink ? shrink : nothing}
        <button aria-disabled=${this.#earlier.length === 0} @click=${() => this.#undo()}>Undo</button>
      </div>
      ${this.#explorer.element}`;
    const player = html`<section class="player" aria-label="Player">${controls(this.#player, this.#story.diagram)}</section>`;
    const [timeline, tabs] = [this.#timeline.element, this.#tabs.element];
    // The Tab key follows the document, so each layout has the order in which it is seen.
    return ONE_COLUMN.matches
      ? html`<div class="telling">${account}${timeline}${tabs}${steps}${player}</div>`
      : html`<div class="telling">${account}${steps}</div><div class="showing">${timeline}${player}${tabs}</div>`;
  }
}
