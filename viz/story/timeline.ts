import { html, nothing, render, svg, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import type { Diagram, Leg, Shape } from '../../sim/viewer.ts';
import { layOut, legendOf, notesAt, SAMPLE_SIZE } from '../../sim/viewer.ts';
import { DiagramView } from './diagram.ts';
import type { Player } from './player.ts';
import type { VisibleRange } from './visible-range.ts';

const LISTED_MESSAGES = 4;
const ENDINGS = { delivered: 'receives it', duplicated: 'receives it again', dropped: 'never gets it: lost' };

function sampleShape({ tag, classes, attributes: it }: Shape): TemplateResult {
  if (tag === 'path') return svg`<path class=${classes} d=${it.d} />`;
  if (tag === 'circle') return svg`<circle class=${classes} cx=${it.cx} cy=${it.cy} r=${it.r} />`;
  return svg`<rect class=${classes} x=${it.x} y=${it.y} width=${it.width} height=${it.height} rx=${it.rx} />`;
}

function legend(diagram: Diagram): TemplateResult[] {
  const { width, height } = SAMPLE_SIZE;
  return legendOf(layOut(diagram)).map(
    ({ name, sample }) =>
      html`<li><svg class="diagram" width=${width} height=${height} aria-hidden="true">${sample.map(sampleShape)}</svg>${name}</li>`,
  );
}

/** The diagram, with its legend, its lanes to choose, and a way from each end of a message to the other. */
export class Timeline {
  readonly element = Object.assign(document.createElement('section'), {
    className: 'card timeline',
    ariaLabel: 'Diagram',
  });
  readonly #player: Player;
  readonly #view: DiagramView;
  #shown: { whole: Diagram; visible: VisibleRange; legend: TemplateResult[] } | undefined;
  #past: ReadonlySet<number> | undefined;

  constructor(player: Player) {
    this.#player = player;
    this.#view = new DiagramView(
      (frame) => player.seek(frame, true),
      (journey) => this.#follow(journey),
    );
  }

  load(whole: Diagram, visible: VisibleRange): void {
    const { diagram } = visible;
    this.#shown = { whole, visible, legend: legend(diagram) };
    this.#view.load(diagram);
  }

  draw(duration: number, past: ReadonlySet<number> | undefined): void {
    this.#past = past;
    const legs = this.#legsInFocus();
    this.#render(legs);
    this.#view.draw(this.#player.frame, duration, past, new Set(legs.map(({ journey }) => journey)));
  }

  dispose(): void {
    this.#view.dispose();
  }

  /** Those of the message that is followed, or else those that the step receives and sends. */
  #legsInFocus(): Leg[] {
    const [{ frame }, followed] = [this.#player, this.#shown?.visible.followed];
    const legs = this.#shown?.whole.legs ?? [];
    if (followed !== undefined) return legs.filter(({ journey }) => journey === followed);
    return legs.filter(({ start, end }) => end === frame || (start === frame && end !== undefined));
  }

  /** Leaves the diagram where the reader has scrolled it, unless it is to go to a frame. */
  #follow(journey: number | undefined, frame?: number): void {
    if (this.#shown) this.#shown.visible.followed = journey;
    if (frame !== undefined) this.#player.seek(frame);
    const legs = this.#legsInFocus();
    this.#render(legs);
    this.#view.emphasise(new Set(legs.map((leg) => leg.journey)));
  }

  #render(legs: readonly Leg[]): void {
    if (!this.#shown) return;
    const { whole, visible } = this.#shown;
    const hadFocus = this.element.contains(document.activeElement);
    const message = ({ journey, label, description, from, to, start, end, fate }: Leg): TemplateResult => {
      const place = (frame: number): TemplateResult =>
        html`<button class="link" @click=${() => this.#follow(journey, frame)}>step ${frame}</button>`;
      const ending =
        end === undefined || fate === 'in-flight'
          ? html`it is still on its way to ${whole.lanes[to]}`
          : html`${whole.lanes[to]} ${ENDINGS[fate]} in ${place(end)}`;
      return html`<li title=${description}>${whole.lanes[from]} sends <b>${label}</b> in ${place(start)}; ${ending}</li>`;
    };
    const lane = (name: string): TemplateResult => {
      const toggle = (): void => {
        visible.toggleLane(name);
        this.load(whole, visible);
        this.draw(0, this.#past);
      };
      return html`<label><input type="checkbox" .checked=${live(!visible.hiddenLanes.has(name))} @change=${toggle} />${name}</label>`;
    };
    const isUnderWay = whole.statuses.some(({ description }) => description);
    const lines = Math.max(notesAt(whole, whole.nodes.length - 1).length, Number(isUnderWay));
    const stop = html`<li><button class="link" @click=${() => this.#follow(undefined)}>Stop following</button></li>`;
    render(
      html`${this.#view.element}
        <ul class="notes" aria-label="Notes" tabindex="0" style="--lines: ${lines}" ?hidden=${lines === 0}>
          ${notesAt(whole, this.#player.frame).map((note) => html`<li>${note}</li>`)}
        </ul>
        <ul class="messages" aria-label="Messages" ?hidden=${whole.legs.length === 0}>
          ${legs.slice(0, LISTED_MESSAGES).map(message)}
          ${legs.length > LISTED_MESSAGES ? html`<li class="muted">and ${legs.length - LISTED_MESSAGES} more</li>` : nothing}
          ${visible.followed === undefined ? nothing : stop}
        </ul>
        <div class="key">
          <ul class="legend muted" aria-label="Legend">${this.#shown.legend}</ul>
          <details class="lanes" ?hidden=${whole.lanes.length < 3}>
            <summary>Lanes${visible.hiddenLanes.size > 0 ? ` (${visible.hiddenLanes.size} hidden)` : ''}</summary>
            <div class="checklist" role="group" aria-label="Lanes shown">${whole.lanes.map(lane)}</div>
          </details>
        </div>`,
      this.element,
    );
    if (hadFocus && !this.element.contains(document.activeElement)) this.#view.element.focus({ preventScroll: true });
  }
}
