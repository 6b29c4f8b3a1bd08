import { groups } from 'd3';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { Step } from '../../sim/viewer.ts';
import { messageOf, sameJson } from '../../sim/viewer.ts';
import { isRepeatClick } from '../field.ts';
import type { ActionGroup, Offer } from '../worker/actions.ts';
import { latestOnly, type Session } from '../worker/session.ts';

const UNFOLDED_LENGTH = 3;

/** The steps that could be taken from the current frame. */
export class Explorer {
  readonly element = Object.assign(document.createElement('section'), {
    className: 'explore',
    ariaLabel: 'Enabled actions',
    hidden: true,
  });
  readonly #take: (frame: number, step: Step) => void;
  readonly #refresh: (request: undefined) => Promise<void>;
  #at: { frame: number; next?: Step } = { frame: 0 };
  #filter = '';

  constructor(session: Session, take: (frame: number, step: Step) => void) {
    this.#take = take;
    this.#refresh = latestOnly(async () => {
      const at = this.#at;
      const actions = await session.api.actions(at.frame, this.#filter).catch(messageOf);
      const hadFocus = this.element.contains(document.activeElement);
      render(
        typeof actions === 'string'
          ? html`<p class="problem">${actions}</p>`
          : this.#template(actions, at.frame, at.next),
        this.element,
      );
      this.element.dataset.frame = String(at.frame);
      // The button that was pressed has gone with its step.
      if (hadFocus && !this.element.contains(document.activeElement)) this.element.querySelector('input')?.focus();
    });
  }

  get open(): boolean {
    return !this.element.hidden;
  }

  toggle(): void {
    this.element.hidden = this.open;
  }

  /** `next` is the step that the trace takes from here. */
  draw(frame: number, next: Step | undefined): void {
    this.#at = { frame, next };
    if (this.open) this.#refresh(undefined);
  }

  #template(found: readonly ActionGroup[], frame: number, next: Step | undefined): TemplateResult {
    const search = ({ target }: Event): void => {
      this.#filter = (target as HTMLInputElement).value;
      this.#refresh(undefined);
    };
    const action = ({ step, sentence, spelled, problem }: Offer, fault: boolean): TemplateResult =>
      html`<button class="action" title=${problem ?? spelled} @click=${(event: MouseEvent) => isRepeatClick(event) || this.#take(frame, step)}>
        <span>${sentence}</span>
        ${problem ? html`<span class="chip warn">throws</span>` : nothing}
        ${fault ? html`<span class="chip bad">fault</span>` : nothing}
        ${sameJson(step, next) ? html`<span class="chip accent">next</span>` : nothing}
      </button>`;
    const kind = ({ kind: name, role, actions, more, problem }: ActionGroup): TemplateResult => {
      if (problem) return html`<p class="problem">${problem}</p>`;
      const buttons = actions.map((each) => action(each, role === 'fault'));
      if (actions.length <= UNFOLDED_LENGTH) return html`${buttons}`;
      return html`<details ?open=${this.#filter !== ''}>
        <summary>${name} <span class="muted">(${actions.length}${more ? '+' : ''} ways)</span></summary>
        ${buttons} ${more ? html`<p class="muted">Filter to find the others.</p>` : nothing}
      </details>`;
    };
    const none = this.#filter ? 'No enabled action matches.' : 'Nothing is enabled here.';
    return html`<input type="search" aria-label="Filter actions" placeholder="Filter actions" @input=${search} />
      <div class="actions">
        ${groups(found, ({ actor }) => actor).map(
          ([actor, kinds]) => html`<h3>${actor}</h3>${repeat(kinds, (group) => group.kind, kind)}`,
        )}
        ${found.length === 0 ? html`<p class="muted">${none}</p>` : nothing}
      </div>`;
  }
}
