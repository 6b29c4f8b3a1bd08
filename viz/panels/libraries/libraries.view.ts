import { max, select } from 'd3';
import type { PanelView } from '../../panel.ts';
import { add, type Block } from '../common/dom.ts';
import { drawComparison, TWIN_HINT } from '../text/texts.ts';
import type { LibraryReplica } from './libraries.source.ts';
import '../common/panels.css';
import './libraries.css';

function drawSizes(card: Block, { size }: LibraryReplica, greatest: number): void {
  const sizes = add(card, 'div', 'libraries-sizes');
  for (const [label, value] of Object.entries({ 'history kept': size.subject, 'by its twin': size.twin })) {
    add(sizes, 'span', 'muted', label);
    add(add(sizes, 'span', ''), 'div', 'libraries-bar').style('width', `${(100 * value) / greatest}%`);
    add(sizes, 'span', 'libraries-size', value.toLocaleString('en'));
  }
}

const view: PanelView<readonly LibraryReplica[]> = {
  id: 'libraries',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body libraries');
    const cards = add(panel, 'div', 'text-cards');
    add(panel, 'p', 'panel-hint muted', `${TWIN_HINT} History is counted in the library’s own unit.`);
    return (replicas) => {
      const greatest = max(replicas, ({ size }) => Math.max(size.subject, size.twin)) || 1;
      cards.text('');
      for (const replica of replicas) {
        const card = drawComparison(cards, replica.text, replica.failure !== null);
        if (replica.failure !== null) add(card, 'p', 'text-difference', `The library threw: ${replica.failure}`);
        drawSizes(card, replica, greatest);
      }
    };
  },
};

export default view;
