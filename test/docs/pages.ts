import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';

const markdownIn = (folder, recursive = false) =>
  readdirSync(folder, { recursive, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

/** The manual of a checkout or an installed package: the top pages, `docs`, and the pages beside the code. */
export const manualIn = (root) => [
  ...markdownIn(root),
  ...['docs', 'models', 'sim', 'viz'].flatMap((folder) => markdownIn(join(root, folder), true)),
];
export const notebooksIn = (root) => markdownIn(join(root, 'notebooks-md'));

const within = (node) => [node, ...(node.children ?? []).flatMap(within)];
const nodesOf = (page) => within(fromMarkdown(readFileSync(page, 'utf8')));

export const codeBlocksOf = (page) => nodesOf(page).filter(({ type }) => type === 'code');
export const commandsIn = ({ lang, value }) => (lang === 'sh' ? value.replaceAll('\\\n', ' ').split('\n') : []);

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

export function linksOf(page) {
  const urls = nodesOf(page).flatMap(({ url }) => (url && !/^\w+:/.test(url) ? url : []));
  return urls.map((url) => {
    const [path, anchor] = url.split('#');
    return { url, file: path ? join(dirname(page), path) : page, anchor };
  });
}

export function deadLinksOf(page) {
  const isDead = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  return linksOf(page)
    .filter(isDead)
    .map(({ url }) => url);
}
