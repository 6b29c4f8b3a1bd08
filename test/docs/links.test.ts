import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';

const under = (folder, recursive) => readdirSync(folder, { recursive }).map((name) => join(folder, name));
const pages = [...under('.'), ...under('docs', true), ...under('notebooks-md')].filter((name) => name.endsWith('.md'));
const within = (node) => [node, ...(node.children ?? []).flatMap(within)];
const nodesOf = (page) => within(fromMarkdown(readFileSync(page, 'utf8')));

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const headings = nodesOf(page).filter(({ type }) => type === 'heading');
  const texts = headings.map((heading) =>
    within(heading)
      .map(({ value = '' }) => value)
      .join(''),
  );
  return texts.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page) {
  const urls = nodesOf(page).flatMap(({ url }) => (url && !/^\w+:/.test(url) ? url : []));
  return urls.map((url) => {
    const [path, anchor] = url.split('#');
    return { url, file: path ? join(dirname(page), path) : page, anchor };
  });
}

test.each(pages)('the links of %s lead somewhere', (page) => {
  const isDead = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  expect(
    linksOf(page)
      .filter(isDead)
      .map(({ url }) => url),
  ).toEqual([]);
});

test('the first page of the manual leads to every other', () => {
  const indexes = ['docs/README.md', 'docs/models/README.md'].map((page) => join(page));
  const linked = [...indexes, ...indexes.flatMap(linksOf).map(({ file }) => file)];
  expect(pages.filter((page) => page.startsWith('docs') && !linked.includes(page))).toEqual([]);
});
