import { interrupt, type Selection, transition } from 'd3';
import type { Figure } from './figure.ts';

export const COLUMN = 54;
/** Room at the left for the root and the marks' names. */
export const GUTTER = 92;

export type Layer = Selection<SVGGElement, unknown, null, undefined>;

/** A column's centre. Those outside the figure are drawn just beyond its ends. */
export function xOf({ slots }: Figure, column: number): number {
  return GUTTER + COLUMN * (Math.max(-0.8, Math.min(slots.length - 0.2, column)) + 0.5);
}

type Attributes<TDatum> = Readonly<Record<string, (datum: TDatum) => string | number>>;

/** Sets attributes at once on what is new, and over `duration` on what was there. */
export function glide<TElement extends Element, TDatum, TParent extends Element | null>(
  selection: Selection<TElement, TDatum, TParent, unknown>,
  duration: number,
  attributes: Attributes<TDatum>,
): void {
  const [witness] = Object.keys(attributes);
  const moves = function (this: TElement): boolean {
    return duration > 0 && this.hasAttribute(witness);
  };
  for (const node of selection) interrupt(node);
  const still = selection.filter(function () {
    return !moves.call(this);
  });
  const moving = duration > 0 ? selection.filter(moves).transition(transition().duration(duration)) : undefined;
  for (const [name, value] of Object.entries(attributes)) {
    moving?.attr(name, value);
    still.attr(name, value);
  }
}
