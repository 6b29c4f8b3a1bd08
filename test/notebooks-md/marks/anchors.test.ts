import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { documentOf } from '../../../models/marks/document/document.ts';
import { drawAnchors, panelsOf } from '../../../notebooks-md/marks/anchors.ts';

const select = (svg, query) => [...parseHTML(svg).document.querySelectorAll(query)];
const texts = (svg, query) => select(svg, query).map(({ textContent }) => textContent);

test('a replica is drawn beside its twin, with the tombstone, the moved end and the read that differs', async () => {
  const moments = [
    { title: 'B', replica: 'B' },
    { title: 'twin', replica: 'B', twin: true },
  ];
  const svg = drawAnchors(await panelsOf('scenarios/marks/reanchor-straggler.json', moments));
  expect(texts(svg, '.letter')).toEqual(['L', 'n', 'L', 'n', 'd']);
  expect(texts(svg, 'text.dead')).toEqual(['d']);
  expect(texts(svg, 'text.formatted')).toEqual(['L', 'L', 'n']);
  expect(texts(svg, '.differs')).toEqual(['Reads Ln, bold on L']);
  const ends = select(svg, 'path').map((path) => Number(/H(\d+)/.exec(path.getAttribute('d'))[1]));
  const rights = select(svg, 'rect[x]').map((box) => Number(box.getAttribute('x')) + Number(box.getAttribute('width')));
  expect(ends).toEqual([rights[0], rights[4]]);
});

test('text stays text', () => {
  const svg = drawAnchors([{ title: '<b>&', document: documentOf(['<']), differs: false }]);
  expect(texts(svg, '.title, .letter')).toEqual(['<b>&', '<']);
});
