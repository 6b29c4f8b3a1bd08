import { range } from 'd3';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { classMap } from 'lit-html/directives/class-map.js';
import type { Diagram } from '../../sim/viewer.ts';
import { loopNote } from '../../sim/viewer.ts';
import { runsOf } from '../panels/common/lists.ts';
import { count, hasWords } from '../text.ts';
import type { Player } from './player.ts';
import type { VisibleRange } from './visible-range.ts';

const LISTED_WHOLE = 150;
/** A longer list has only this many rows at a time. */
const WINDOW = 40;
const EDGE = 6;
const SEARCHED_FROM = 13;

/** One step, or a stretch of folded ones. */
interface StepRow {
  readonly frames: readonly number[];
  readonly folded: boolean;
}

/** The sentence for each step, with a search over them. */
export class StepList {
  readonly element = Object.assign(document.createElement('section'), { className: 'steps', ariaLabel: 'Steps' });
  readonly #player: Player;
  readonly #onFolding: () => void;
  readonly #resizes = new ResizeObserver(() => this.#reveal());
  #shown: { diagram: Diagram; visible: VisibleRange; past?: ReadonlySet<number> } | undefined;
  #query = '';
  #matches: number[] | undefined;
  #first = 0;

  constructor(player: Player, onFolding: () => void) {
    [this.#player, this.#onFolding] = [player, onFolding];
    // The current step stays in sight when something else takes the list's room.
    this.#resizes.observe(this.element);
  }

  draw(diagram: Diagram, visible: VisibleRange, past: ReadonlySet<number> | undefined): void {
    const isNew = diagram !== this.#shown?.diagram;
    this.#shown = { diagram, visible, past };
    if (isNew) this.#search(this.#query);
    const rows = this.#rows();
    const current = Math.max(
      0,
      rows.findLastIndex(({ frames }) => frames[0] <= this.#player.frame),
    );
    if (current < this.#first + EDGE || current > this.#first + WINDOW - EDGE) this.#first = current - WINDOW / 2;
    const hadFocus = this.#list?.contains(document.activeElement);
    this.#render(rows);
    if (hadFocus) this.#current?.focus({ preventScroll: true });
    this.#reveal();
  }

  dispose(): void {
    this.#resizes.disconnect();
  }

  get #list(): HTMLElement | null {
    return this.element.querySelector('.rows');
  }

  get #current(): HTMLElement | null {
    return this.element.querySelector('[aria-current]');
  }

  #search(query: string): void {
    const nodes = this.#shown?.diagram.nodes ?? [];
    const isMatch = (at: number): boolean => hasWords(`${at} ${nodes[at].sentence} ${nodes[at].effects}`, query);
    [this.#query, this.#matches] = [query, query.trim() ? range(nodes.length).filter(isMatch) : undefined];
  }

  /** A search looks into the folds too. */
  #rows(): StepRow[] {
    const { frame, last } = this.#player;
    const kept = this.#matches ? undefined : this.#shown?.visible.kept;
    const isFolded = (at: number): boolean => at !== frame && kept?.has(at) === false;
    return runsOf(this.#matches ?? range(last + 1), (at) => isFolded(at) || at).map((frames) => ({
      frames,
      folded: isFolded(frames[0]),
    }));
  }

  /** Scrolls the list alone: scrollIntoView would move the whole page on a phone. */
  #reveal(): void {
    const [list, current] = [this.#list, this.#current];
    if (!list || !current) return;
    const { offsetTop, offsetHeight } = current;
    const margin = Math.max(0, Math.min(48, (list.clientHeight - offsetHeight) / 2));
    const lowest = offsetTop + offsetHeight + margin - list.clientHeight;
    list.scrollTop = Math.min(offsetTop - margin, Math.max(list.scrollTop, lowest));
  }

  /** Goes to the next or the previous step that is listed. */
  #move(by: 1 | -1): void {
    const { frame, selected } = this.#player;
    const listed = this.#rows().flatMap(({ frames, folded }) => (folded ? [] : frames));
    const target = by > 0 ? listed.find((at) => at > frame) : listed.findLast((at) => at < frame);
    const round = this.#matches ? listed.at(by > 0 ? 0 : -1) : undefined;
    this.#player.seek(target ?? round ?? frame, selected);
  }

  #onKey(event: KeyboardEvent): void {
    const isSubmit = event.key === 'Enter' && event.target instanceof HTMLInputElement;
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp' && !isSubmit) return;
    event.preventDefault();
    this.#move(event.key === 'ArrowUp' || event.shiftKey ? -1 : 1);
  }

  /** Turns the list's page, and leaves the step and its causes as they are. */
  #page(by: number): void {
    this.#first += by;
    this.#render(this.#rows());
    this.#list?.scrollTo(0, by < 0 ? this.#list.scrollHeight : 0);
    if (!this.element.contains(document.activeElement)) this.#list?.focus({ preventScroll: true });
  }

  #render(rows: readonly StepRow[]): void {
    if (!this.#shown) return;
    const { diagram, visible } = this.#shown;
    const { last } = this.#player;
    const listed = rows.length > LISTED_WHOLE ? WINDOW : rows.length;
    this.#first = Math.max(0, Math.min(this.#first, rows.length - listed));
    const end = this.#first + listed;
    const beyond = (part: readonly StepRow[], word: string, by: number): TemplateResult | typeof nothing => {
      const amount = part.reduce((sum, { frames }) => sum + frames.length, 0);
      return amount > 0
        ? html`<button class="link beyond" @click=${() => this.#page(by)}>${count(amount, `${word} step`)}</button>`
        : nothing;
    };
    const search = ({ target }: Event): void => {
      this.#search((target as HTMLInputElement).value);
      this.#first = 0;
      this.#render(this.#rows());
      this.#reveal();
    };
    const toggle = (): void => {
      visible.toggleFolding();
      this.#onFolding();
    };
    const folding = html`<button aria-pressed=${visible.kept !== undefined} title="The steps that are not in the violation's causal past, or are routine" @click=${toggle}>
      Fold ${visible.foldable} ${visible.foldable === visible.unrelated ? 'unrelated' : 'minor'}
    </button>`;
    const loops = diagram.loop !== undefined && end === rows.length && !this.#matches;
    render(
      html`<div class="finding" ?hidden=${last < SEARCHED_FROM && !this.#matches} @keydown=${(event: KeyboardEvent) => this.#onKey(event)}>
          <input type="search" aria-label="Search steps" placeholder="Search steps" @input=${search} />
          <span class="muted" role="status">${this.#matches ? `${rows.length} found` : nothing}</span>
          ${visible.foldable > 0 && !this.#matches ? folding : nothing}
        </div>
        <div class="rows" tabindex=${rows.slice(this.#first, end).some(({ frames }) => frames[0] === this.#player.frame) ? -1 : 0} @keydown=${(event: KeyboardEvent) => this.#onKey(event)}>
          ${beyond(rows.slice(0, this.#first), 'earlier', -WINDOW)}
          <ol>${rows.slice(this.#first, end).map((row) => (row.folded ? this.#fold(row, visible) : this.#item(diagram, row.frames[0])))}</ol>
          ${beyond(rows.slice(end), 'later', WINDOW)}
          ${loops ? html`<p class="loop-note">↻ ${loopNote(diagram.loop, last)}</p>` : nothing}
        </div>`,
      this.element,
    );
  }

  #fold({ frames }: StepRow, visible: VisibleRange): TemplateResult {
    const kinds = new Set(frames.map((at) => this.#shown?.diagram.nodes[at].routine ?? 'unrelated'));
    const unfold = (): void => {
      for (const frame of frames) visible.kept?.add(frame);
      this.#onFolding();
      this.#player.seek(frames[0]);
    };
    return html`<li class="fold"><button tabindex="-1" @click=${unfold}>⋯ ${count(frames.length, `${[...kinds].join(' or ')} step`)}</button></li>`;
  }

  #item({ nodes, violations, loop }: Diagram, at: number): TemplateResult {
    const [player, past] = [this.#player, this.#shown?.past];
    const { sentence, gist, effects, fault } = nodes[at];
    const current = at === player.frame;
    const classes = {
      future: at > player.frame,
      dimmed: past?.has(at) === false,
      cause: past?.has(at) === true && at > 0,
      looped: loop !== undefined && at > loop,
      broken: violations.some((violation) => violation.at === at),
      fault,
    };
    const select = (): void => player.seek(at, !(current && player.selected));
    return html`<li class=${classMap(classes)}>
      <button aria-current=${current ? 'step' : nothing} tabindex=${current ? 0 : -1} @click=${select}>
        <span class="number">${at}</span>
        <span class="words">
          <span class="sentence">${current || this.#matches ? sentence : gist}</span>
          ${effects ? html`<span class="effects">${effects}</span>` : nothing}
        </span>
        ${classes.broken ? html`<span class="bad" role="img" aria-label="Violation">✕</span>` : nothing}
        ${classes.cause && !current ? html`<span class="visually-hidden">(a cause)</span>` : nothing}
      </button>
    </li>`;
  }
}
