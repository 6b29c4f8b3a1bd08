import { select, sort } from 'd3';
import type { Block } from '../common/dom.ts';
import { runsOf } from '../common/lists.ts';
import { clip, plural } from '../common/words.ts';
import { compare, type Difference, isContainer, leafText } from './diff.ts';

/** Rows drawn at a time, so that a long list costs no more than a short one. */
const PAGE = 40;
const LINE = 52;

const SIGNS = { same: '', added: '+', removed: '−', changed: '~', nested: '' } as const;

/** The value on one line, given up soon after `room` characters. */
function preview(value: unknown, room = LINE): string {
  if (!isContainer(value)) return leafText(value);
  const list = Array.isArray(value);
  let text = '';
  for (const [key, item] of list ? value.entries() : Object.entries(value)) {
    if (text.length > room || room <= 0) return `${list ? '[' : '{'}${text}…`;
    text += `${text ? ', ' : ''}${list ? '' : `${key}: `}${preview(item, room - text.length - 1)}`;
  }
  return list ? `[${text}]` : `{${text}}`;
}

function entriesOf(value: unknown): Difference[] {
  return Object.entries(value ?? {}).map(([key, item]) => ({ key, kind: 'same', value: item }));
}

class Tree {
  /** The paths that the reader has unfolded. They outlive the frame. */
  private readonly opened = new Set<string>();

  rows(parent: Block, differences: readonly Difference[], path: string, list: boolean): void {
    const ordered = list ? differences : sort(differences, rank);
    for (const items of runsOf(ordered, ({ kind }) => kind === 'same')) {
      const quiet = list && items.length > 2 && items[0].kind === 'same';
      if (!quiet) this.page(parent, items, path);
      else {
        const at = `${path}/from ${items[0].key}`;
        const summary = this.fold(parent, at, (inner) => this.page(inner, items, path));
        summary.append('span').attr('class', 'muted').text(plural(items.length, 'unchanged item'));
      }
    }
  }

  private page(parent: Block, items: readonly Difference[], path: string): void {
    for (const item of items.slice(0, PAGE)) this.row(parent, item, `${path}/${item.key}`);
    if (items.length <= PAGE) return;
    const rest = items.slice(PAGE);
    const summary = this.fold(parent, `${path}/from ${rest[0].key}`, (inner) => this.page(inner, rest, path));
    summary.append('span').attr('class', 'muted').text(`${rest.length} more`);
  }

  /** Fills a disclosure only once it is open. */
  private fold(parent: Block, path: string, fill: (inner: Block) => void, open = this.opened.has(path)): Block {
    const details = parent.append('details').property('open', open);
    const summary = details.append<HTMLElement>('summary').attr('class', 'machines-row');
    const inner = details.append<HTMLElement>('div').attr('class', 'machines-inner');
    if (open) fill(inner);
    summary.on('click', () => {
      if (details.property('open')) this.opened.delete(path);
      else this.opened.add(path);
      if (!inner.node()?.hasChildNodes()) fill(inner);
    });
    return summary;
  }

  private row(parent: Block, difference: Difference, path: string): void {
    const row = this.holder(parent, difference, path).attr('data-change', difference.kind);
    const sign = row.append('span').attr('class', 'machines-sign').text(SIGNS[difference.kind]);
    if (SIGNS[difference.kind]) sign.attr('role', 'img').attr('aria-label', difference.kind);
    row.append('span').attr('class', 'machines-key').text(difference.key);
    if (difference.kind === 'nested') return;
    const text = (value: unknown): string => (isContainer(value) ? clip(preview(value), LINE) : preview(value));
    const cell = row.append('span').attr('class', 'machines-value');
    if (difference.kind === 'changed') {
      cell
        .append('span')
        .attr('class', 'muted')
        .text(`${text(difference.before)} → `);
    }
    cell.append(difference.kind === 'removed' ? 'del' : 'span').text(text(difference.value));
  }

  private holder(parent: Block, difference: Difference, path: string): Block {
    if (difference.kind === 'nested') {
      return this.fold(parent, path, (inner) => this.rows(inner, difference.inside, path, difference.list), true);
    }
    const { value } = difference;
    if (isContainer(value) && preview(value).length > LINE * 0.6) {
      return this.fold(parent, path, (inner) => this.page(inner, entriesOf(value), path));
    }
    return parent.append<HTMLElement>('div').attr('class', 'machines-row');
  }
}

/** What changed comes first, and what only a property may see comes last. */
function rank({ key, kind }: Difference): number {
  return (key === 'ghost' ? 2 : 0) + (kind === 'same' ? 1 : 0);
}

export function contextView(root: HTMLElement): (before: unknown, after: unknown) => void {
  const tree = new Tree();
  return (before, after) => {
    const parent = select(root);
    parent.selectChildren().remove();
    const difference = compare('', before, after);
    const entries = difference.kind === 'nested' ? difference.inside : entriesOf(after);
    if (entries.length === 0) parent.append('p').attr('class', 'muted').text('This machine keeps no data.');
    tree.rows(parent, entries, '', false);
  };
}
