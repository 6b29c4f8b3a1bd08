import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deadLinksOf, linksOf, manualIn, notebooksIn } from './pages.ts';

const pages = [...manualIn('.'), ...notebooksIn('.')];

test.each(pages)('the links of %s lead somewhere', (page) => {
  expect(deadLinksOf(page)).toEqual([]);
});

test('the first page of the manual leads to every other', () => {
  const indexes = ['docs/README.md', 'docs/models/README.md'].map((page) => join(page));
  const linked = [...indexes, ...indexes.flatMap(linksOf).map(({ file }) => file)];
  expect(pages.filter((page) => page.startsWith('docs') && !linked.includes(page))).toEqual([]);
});
