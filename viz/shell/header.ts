import { html, nothing, type TemplateResult } from 'lit-html';
import type { Page } from '../app.ts';
import { icon } from '../icons.ts';

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
}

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
    <div class="tools">${page?.tools?.()}</div>
    <button class="quiet theme" aria-label="Switch between light and dark" title="Light or dark" @click=${switchTheme}>
      ${icon('theme')}
    </button>
  `;
}
