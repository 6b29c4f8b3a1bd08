import { select } from 'd3';
import type { PanelView } from '../../panel.ts';
import { add, type Block } from '../common/dom.ts';
import type { StoreData, StoresData } from './stores.source.ts';
import '../common/panels.css';
import './stores.css';

function drawStore(host: Block, { title, notes, rows, more }: StoreData): void {
  const box = add(host, 'div', 'stores-store');
  add(box, 'div', 'stores-title', title);
  for (const note of notes) add(box, 'p', 'muted', note);
  if (rows.length === 0) add(box, 'p', 'muted', 'It holds nothing.');
  const list = add(box, 'ul', '');
  for (const { key, value, change } of rows) {
    const row = add(list, 'li', `stores-row ${change ?? ''}`);
    add(row, 'span', 'stores-key', key);
    add(row, 'span', 'stores-value', value);
    add(row, 'span', 'muted', change);
  }
  if (more > 0) add(box, 'p', 'muted', `And ${more} more.`);
}

const view: PanelView<StoresData> = {
  id: 'stores',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body stores-hosts');
    return (hosts) => {
      panel.text('');
      for (const { host, stores } of hosts) {
        const column = add(panel, 'div', 'stores-host');
        add(column, 'div', 'panel-heading', host);
        if (stores.length === 0) add(column, 'p', 'muted', 'No tab has stored anything here.');
        for (const store of stores) drawStore(column, store);
      }
    };
  },
};

export default view;
