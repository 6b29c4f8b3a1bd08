import { select } from 'd3';
import type { PanelView } from '../../panel.ts';
import { add } from '../common/dom.ts';
import { drawComparison, drawUpkeep, TWIN_HINT } from '../text/texts.ts';
import type { LibraryReplica } from './libraries.source.ts';
import '../common/panels.css';

const view: PanelView<readonly LibraryReplica[]> = {
  id: 'libraries',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body libraries');
    const cards = add(panel, 'div', 'text-cards');
    add(panel, 'p', 'panel-hint muted', `${TWIN_HINT} History is counted in the library’s own unit.`);
    return (replicas) => {
      cards.text('');
      for (const replica of replicas) {
        const card = drawComparison(cards, replica.text, replica.failure !== null);
        drawUpkeep(card, replica, replicas);
      }
    };
  },
};

export default view;
