import type { BaseType, Selection } from 'd3';

export type Block<TElement extends BaseType = HTMLElement> = Selection<TElement, unknown, null, undefined>;

export function add<TTag extends keyof HTMLElementTagNameMap, TParent extends BaseType>(
  parent: Block<TParent>,
  tag: TTag,
  className: string,
  text?: string,
): Block {
  return parent
    .append<HTMLElement>(tag)
    .attr('class', className || null)
    .text(text ?? null);
}

/** A box that scrolls, and that the keyboard can therefore reach. */
export function scroller(parent: Block, className: string, label: string): Block {
  return add(parent, 'div', className).attr('tabindex', 0).attr('role', 'group').attr('aria-label', label);
}

/** A triangle with its tip at `to`. Drawn as a path, it takes its line's class, which a marker cannot. */
export function arrowhead(from: { x: number; y: number }, to: { x: number; y: number }, size = 6): string {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const corner = (turn: number): string =>
    `${to.x - size * Math.cos(angle + turn)},${to.y - size * Math.sin(angle + turn)}`;
  return `M${to.x},${to.y}L${corner(0.45)}L${corner(-0.45)}Z`;
}
