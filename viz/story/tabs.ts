import { html, render } from 'lit-html';
import type { TabContent } from './panels.ts';

export interface TabSpec {
  readonly label: string;
  create(): TabContent;
}

/** Only the tab in sight is computed and drawn. */
export class Tabs {
  readonly element = Object.assign(document.createElement('div'), { className: 'tabs card' });
  #specs: readonly TabSpec[] = [];
  #active = 0;
  #content: TabContent | undefined;
  #frame = 0;

  get label(): string | undefined {
    return this.#specs[this.#active]?.label;
  }

  /** Stays on the tab of the same label, if there is one. */
  load(specs: readonly TabSpec[], label = this.label): void {
    this.#specs = specs;
    const index = specs.findIndex((spec) => spec.label === label);
    this.#activate(Math.max(0, index));
  }

  async draw(frame: number, duration: number): Promise<void> {
    this.#frame = frame;
    await this.#content?.draw(frame, duration);
  }

  dispose(): void {
    this.#content?.dispose();
  }

  #pick(index: number): void {
    this.#activate(index);
    this.element.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus();
    this.draw(this.#frame, 0);
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
    event.preventDefault();
    const { length } = this.#specs;
    this.#pick((this.#active + (event.key === 'ArrowLeft' ? length - 1 : 1)) % length);
  }

  #activate(active: number): void {
    this.dispose();
    [this.#active, this.#content] = [active, this.#specs[active]?.create()];
    render(
      html`<div role="tablist" aria-label="Panels" @keydown=${(event: KeyboardEvent) => this.#onKey(event)}>
          ${this.#specs.map(
            ({ label }, index) => html`<button
              role="tab"
              id="tab-${index}"
              aria-selected=${index === active}
              aria-controls="tab-content"
              tabindex=${index === active ? 0 : -1}
              @click=${() => this.#pick(index)}
            >${label}</button>`,
          )}
        </div>
        <div role="tabpanel" id="tab-content" aria-labelledby="tab-${active}" tabindex="0">${this.#content?.element}</div>`,
      this.element,
    );
  }
}
