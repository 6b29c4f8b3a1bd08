// Changes to a scenario's text that leave its comments and layout as they are.
import { createScanner, type Node } from 'jsonc-parser';
import { matchName } from '../model/errors.ts';
import { treeOf } from './json.ts';

type Path = readonly (string | number)[];

/** Gives the value at `path` another value, adding its key if need be; gives its key another name; or removes it. */
export type Edit = { path: Path; value: unknown } | { path: Path; key: string } | { path: Path; remove: true };

interface Splice {
  readonly offset: number;
  readonly length: number;
  readonly text: string;
}

/** Keys are read in any letter case, so they are found in any. */
function nodeAt(root: Node | undefined, path: Path): Node | undefined {
  return path.reduce((node, segment) => {
    const children = node?.children ?? [];
    if (typeof segment === 'number') return children[segment];
    const keys = children.map((property) => String(property.children?.[0].value));
    return children[keys.indexOf(matchName(segment, keys) as string)]?.children?.[1];
  }, root);
}

/** The field, with the comma after it; and its line, if nothing else is on that. */
function removal(text: string, property: Node): Splice[] {
  const commaAfter = ({ offset, length }: Node): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(property) ?? (previous && commaAfter(previous));
  const end = property.offset + property.length;
  const isAlone = /^,?[ \t]*\r?\n/.test(text.slice(end));
  const gap = (isAlone ? /(\r?\n)?[ \t]*$/ : /[ \t]*$/).exec(
    text.slice(Math.max(0, property.offset - 200), property.offset),
  );
  const opensLine = !isAlone && /[\n{]/.test(text[property.offset - (gap?.[0].length ?? 0) - 1]);
  const offset = property.offset - (opensLine ? 0 : (gap?.[0].length ?? 0));
  const spaced = opensLine && comma !== undefined && comma >= end && text[comma + 1] === ' ';
  return [
    { offset, length: end - offset, text: '' },
    ...(comma === undefined ? [] : [{ offset: comma, length: spaced ? 2 : 1, text: '' }]),
  ];
}

/** A new field comes first in its object, spaced as the field that was first. */
function addition(text: string, object: Node, field: string): Splice {
  const [first] = object.children ?? [];
  const gap = /\r?\n[ \t]*$/.exec(text.slice(object.offset, first?.offset))?.[0] ?? ' ';
  return first
    ? { offset: first.offset, length: 0, text: `${field},${gap}` }
    : { offset: object.offset + 1, length: 0, text: field };
}

function splicesFor(text: string, root: Node | undefined, edit: Edit): Splice[] {
  const node = nodeAt(root, edit.path);
  if ('value' in edit) {
    const value = JSON.stringify(edit.value);
    if (node) return [{ offset: node.offset, length: node.length, text: value }];
    return [
      addition(text, nodeAt(root, edit.path.slice(0, -1)) as Node, `${JSON.stringify(edit.path.at(-1))}: ${value}`),
    ];
  }
  const property = node?.parent;
  if (!property?.children) return [];
  if ('remove' in edit) return removal(text, property);
  return [{ offset: property.offset, length: property.children[0].length, text: JSON.stringify(edit.key) }];
}

/** The edits are made at once, so they must not touch one another, nor remove or add two fields of one object. */
export function editText(text: string, edits: readonly Edit[]): string {
  const root = treeOf(text);
  const splices = edits.flatMap((edit) => splicesFor(text, root, edit)).sort((a, b) => a.offset - b.offset);
  let from = 0;
  const pieces = splices.map(({ offset, length, text: replacement }) => {
    const kept = text.slice(from, offset);
    from = offset + length;
    return kept + replacement;
  });
  return pieces.join('') + text.slice(from);
}
