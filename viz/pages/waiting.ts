import { html, render } from 'lit-html';
import type { Page } from '../app.ts';
import { troubleView } from '../story/verdict.ts';

/** Stands in for a run whose model does not load, so that its address and its branches last until the model does. */
export class WaitingPage implements Page {
  readonly name = 'story';
  readonly title = 'Waiting for the model';
  readonly element = Object.assign(document.createElement('div'), { className: 'waiting' });

  constructor(problem: string) {
    const advice = 'The run is kept, and opens as soon as the model is mended.';
    render(
      html`<h1>${this.title}</h1>${troubleView('No verdict: this run cannot be replayed', problem, advice)}`,
      this.element,
    );
  }
}
