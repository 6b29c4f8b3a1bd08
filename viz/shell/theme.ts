const KEY = 'weft-theme';

/** A browser may refuse storage, to a page from a file for one. The theme then lasts as long as the page. */
function inStorage<TResult>(use: (storage: Storage) => TResult): TResult | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function restoreTheme(): void {
  const theme = inStorage((storage) => storage.getItem(KEY));
  if (theme) document.documentElement.dataset.theme = theme;
}

export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const theme = dark ? 'light' : 'dark';
  dataset.theme = theme;
  inStorage((storage) => storage.setItem(KEY, theme));
}
