import { html, render } from 'lit-html';
import type { PanelView } from '../../panel.ts';
import './picture.css';

/** Parsed as HTML, which forgives a missing namespace. Shown as an image, in which no script runs and nothing loads. */
function imageOf(markup: string): string | undefined {
  if (!/^\s*(<\?xml[^>]*>\s*)?<svg\b/i.test(markup)) return undefined;
  const svg = new DOMParser().parseFromString(markup, 'text/html').querySelector('svg') as SVGElement;
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
}

const view: PanelView<string> = {
  id: 'picture',
  mount:
    (root) =>
    (picture, { frame }) => {
      const image = imageOf(picture);
      render(
        image
          ? html`<img class="picture" src=${image} alt="The model's picture of step ${frame}" />`
          : html`<pre class="picture-text" tabindex="0" role="group" aria-label="Picture">${picture}</pre>`,
        root,
      );
    },
};

export default view;
