import { select } from 'd3';
import type { PanelView } from '../../panel.ts';
import { add, type Block } from '../common/dom.ts';
import { drawCard, drawUpkeep, TWIN_HINT } from '../text/texts.ts';
import type { ReadPair } from './kit.source.ts';
import '../common/panels.css';
import './kit.css';

function drawRows(card: Block, { rows, hiddenBefore, hiddenAfter }: ReadPair): void {
  const table = add(card, 'table', 'kit-reads');
  const heading = add(add(table, 'thead', ''), 'tr', 'muted');
  for (const text of ['reads', 'twin']) add(heading, 'th', '', text).attr('scope', 'col');
  const body = add(table, 'tbody', 'mono');
  const aside = (count: number): unknown =>
    count > 0 && add(add(body, 'tr', ''), 'td', 'muted', `… ${count} more`).attr('colspan', 2);
  aside(hiddenBefore);
  for (const { own = '', twin = '', differs } of rows) {
    const row = add(body, 'tr', '').classed('kit-wrong', differs);
    for (const text of [own, twin]) add(add(row, 'td', ''), differs && text ? 'mark' : 'span', '', text);
  }
  aside(hiddenAfter);
}

const view: PanelView<readonly ReadPair[]> = {
  id: 'kit',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body kit');
    const cards = add(panel, 'div', 'text-cards');
    add(panel, 'p', 'panel-hint muted', `${TWIN_HINT} History is counted in the type’s own unit.`);
    return (pairs) => {
      cards.text('');
      for (const pair of pairs) {
        const card = drawCard(cards, pair, pair.differs, pair.failure !== null);
        drawRows(card, pair);
        if (pair.onlyInOrder) add(card, 'p', 'text-difference', 'Only the order of keys or members differs.');
        drawUpkeep(card, pair, pairs);
      }
    };
  },
};

export default view;
