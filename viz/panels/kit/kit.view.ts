import { select } from 'd3';
import type { PanelView } from '../../panel.ts';
import { add, type Block } from '../common/dom.ts';
import { drawCard, drawUpkeep, TWIN_HINT } from '../text/texts.ts';
import type { ReadPair, Table } from './kit.source.ts';
import '../common/panels.css';
import './kit.css';

function drawRows(card: Block, verb: 'reads' | 'stores', { rows, hiddenBefore, hiddenAfter }: Table): void {
  const table = add(card, 'table', `kit-table kit-${verb}`);
  const heading = add(add(table, 'thead', ''), 'tr', 'muted');
  for (const text of [verb, `twin ${verb}`]) add(heading, 'th', '', text).attr('scope', 'col');
  const body = add(table, 'tbody', 'mono');
  const aside = (count: number): unknown =>
    count > 0 && add(add(body, 'tr', ''), 'td', 'muted', `… ${count} more`).attr('colspan', 2);
  aside(hiddenBefore);
  for (const { own = '', twin = '', differs } of rows) {
    // A twin is meant to store more, so only a read that differs is wrong.
    const row = add(body, 'tr', differs ? (verb === 'reads' ? 'kit-wrong' : 'kit-other') : '');
    for (const text of [own, twin]) add(add(row, 'td', ''), differs && text ? 'mark' : 'span', '', text);
    if (differs && !(own && twin))
      add(row.select<HTMLElement>('td'), 'i', 'muted', own ? ' (only here)' : '(not here)');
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
        drawRows(card, 'reads', pair);
        if (pair.onlyInOrder) add(card, 'p', 'text-difference', 'Only the order of keys or members differs.');
        if (pair.fields) drawRows(card, 'stores', pair.fields);
        if (pair.compaction) add(card, 'p', 'kit-compaction', pair.compaction);
        drawUpkeep(card, pair, pairs);
      }
    };
  },
};

export default view;
