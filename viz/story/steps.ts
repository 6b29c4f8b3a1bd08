import { range } from 'd3';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { classMap } from 'lit-html/directives/class-map.js';
import type { Diagram } from '../../sim/present/diagram/diagram.ts';
import { count } from '../text.ts';
import type { Player } from './player.ts';

const LISTED_WHOLE = 150;
/** A longer trace lists only this many steps around the current one. */
const WINDOW = 40;
const EDGE = 6;

/** The sentence for each step. */
export class StepList {
  readonly element = Object.assign(document.createElement('section'), { className: 'steps', ariaLabel: 'Steps' });
  readonly #player: Player;
  #first = 0;

  constructor(player: Player) {
    this.#player = player;
    // The current step stays in sight when something else takes the list's room.
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  draw(diagram: Diagram, past: ReadonlySet<number> | undefined): void {
    const { frame, last } = this.#player;
    const listed = last > LISTED_WHOLE ? WINDOW : last;
    if (frame < this.#first + EDGE || frame > this.#first + listed - EDGE) this.#first = frame - WINDOW / 2;
    this.#first = Math.max(0, Math.min(this.#first, last - listed));
    const end = this.#first + listed;
    const hadFocus = this.element.contains(document.activeElement);
    const beyond = (amount: number, word: string, target: number): TemplateResult | typeof nothing =>
      amount > 0
        ? html`<button class="link beyond" @click=${() => this.#player.seek(target)}>${count(amount, `${word} step`)}</button>`
        : nothing;
    const items = range(this.#first, end + 1).map((at) => this.#item(diagram, at, past));
    render(
      html`${beyond(this.#first, 'earlier', this.#first - 1)}
        <ol>${items}</ol>
        ${beyond(last - end, 'later', end + 1)} ${end === last ? this.#loopNote(diagram) : nothing}`,
      this.element,
    );
    if (hadFocus) this.#current?.focus({ preventScroll: true });
    this.#reveal();
  }

  get #current(): HTMLElement | null {
    return this.element.querySelector('[aria-current]');
  }

  /** Scrolls the list alone: scrollIntoView would move the whole page on a phone. */
  #reveal(): void {
    const { scrollTop, clientHeight } = this.element;
    const { offsetTop = 0, offsetHeight = 0 } = this.#current ?? {};
    const margin = Math.max(0, Math.min(48, (clientHeight - offsetHeight) / 2));
    const lowest = offsetTop + offsetHeight + margin - clientHeight;
    this.element.scrollTop = Math.min(offsetTop - margin, Math.max(scrollTop, lowest));
  }

  #loopNote({ loop }: Diagram): TemplateResult | typeof nothing {
    if (loop === undefined) return nothing;
    const stays = loop === this.#player.last;
    return html`<p class="loop-note">
      ↻ ${stays ? 'Nothing more has to happen: it stays so for ever.' : `Back to step ${loop + 1}, for ever.`}
    </p>`;
  }

  #item({ nodes, violations, loop }: Diagram, at: number, past: ReadonlySet<number> | undefined): TemplateResult {
    const player = this.#player;
    const current = at === player.frame;
    const classes = {
      future: at > player.frame,
      dimmed: past?.has(at) === false,
      cause: past?.has(at) === true && at > 0,
      looped: loop !== undefined && at > loop,
      broken: violations.some((violation) => violation.at === at),
      fault: nodes[at].fault,
    };
    const select = (): void => player.seek(at, !(current && player.selected));
    return html`<li class=${classMap(classes)}>
      <button aria-current=${current ? 'step' : nothing} tabindex=${current ? 0 : -1} @click=${select}>
        <span class="number">${at}</span>
        <span class="sentence">${nodes[at].sentence}</span>
        ${classes.broken ? html`<span class="bad" role="img" aria-label="Violation">✕</span>` : nothing}
        ${classes.cause && !current ? html`<span class="visually-hidden">(a cause)</span>` : nothing}
      </button>
    </li>`;
  }
}
