import { html, nothing, type TemplateResult } from 'lit-html';
import type { Page } from '../app.ts';
import { isConnected } from '../host.ts';
import { icon } from '../icons.ts';
import { switchTheme } from './theme.ts';

export function header(page: Page | undefined, openFile: (file: File) => void): TemplateResult {
  const link = (name: Page['name'], text: string): TemplateResult =>
    html`<a href="#${name}" aria-current=${page?.name === name ? 'page' : nothing}>${text}</a>`;
  const chosen = ({ target }: Event): void => {
    const input = target as HTMLInputElement;
    if (input.files?.[0]) openFile(input.files[0]);
    // So that choosing the same file again opens it again.
    input.value = '';
  };
  return html`
    <span class="brand">${icon('weft')} Weft</span>
    <nav aria-label="Pages">
      ${link('gallery', 'Gallery')} ${link('run', 'Run')}
      <label>Open…<input class="visually-hidden" type="file" accept=".json,.jsonc" @change=${chosen} /></label>
    </nav>
    ${isConnected() ? nothing : html`<p class="chip warn offline" role="status">weft view has stopped: changes to your files do not show</p>`}
    <div class="tools">${page?.tools?.()}</div>
    <button class="quiet theme" aria-label="Switch between light and dark" title="Light or dark" @click=${switchTheme}>
      ${icon('theme')}
    </button>
  `;
}
