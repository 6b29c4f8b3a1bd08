import { posix } from 'node:path';
import { parseSync, Visitor } from 'vite';

export interface Import {
  readonly from: string;
  /** A file of the project, or else the specifier as it is written. */
  readonly to: string;
  readonly isLocal: boolean;
  /** The compiler erases it. */
  readonly isType: boolean;
}

/** Every import and re-export of a file: static, dynamic, and inside a type. */
export function importsOf(from: string, source: string): Import[] {
  const imports: Import[] = [];
  const add = (node: object | null, isType: boolean): void => {
    if (!node || !('value' in node) || typeof node.value !== 'string') return;
    const isLocal = node.value.startsWith('.');
    const to = isLocal ? posix.join(posix.dirname(from), node.value.split('?')[0]) : node.value;
    imports.push({ from, to, isLocal, isType });
  };
  new Visitor({
    ImportDeclaration: (node) => add(node.source, node.importKind === 'type'),
    ExportNamedDeclaration: (node) => add(node.source, node.exportKind === 'type'),
    ExportAllDeclaration: (node) => add(node.source, node.exportKind === 'type'),
    ImportExpression: (node) => add(node.source, false),
    TSImportType: (node) => add(node.source, true),
  }).visit(parseSync(from, source).program);
  return imports;
}

/** A shortest chain of imports to each place that `starts` lead to. `placeOf` may put several files in one place. */
export function chainsFrom(
  starts: readonly string[],
  imports: readonly Import[],
  placeOf = (file: string): string => file,
): Map<string, Import[]> {
  const leaving = new Map<string, Import[]>();
  for (const one of imports) leaving.set(placeOf(one.from), [...(leaving.get(placeOf(one.from)) ?? []), one]);
  const chains = new Map(starts.map((start): [string, Import[]] => [start, []]));
  for (const [place, chain] of chains) {
    for (const one of leaving.get(place) ?? []) {
      if (!chains.has(placeOf(one.to))) chains.set(placeOf(one.to), [...chain, one]);
    }
  }
  return chains;
}

/** A shortest cycle through each place that lies on one, but for places on a cycle that is listed already. */
export function cyclesIn(imports: readonly Import[], placeOf: (file: string) => string): Import[][] {
  const crossing = imports.filter(({ from, to, isLocal }) => isLocal && placeOf(from) !== placeOf(to));
  const cycles: Import[][] = [];
  for (const place of new Set(crossing.map(({ from }) => placeOf(from)))) {
    if (cycles.flat().some(({ from }) => placeOf(from) === place)) continue;
    const chains = chainsFrom([place], crossing, placeOf);
    const [shortest] = crossing
      .filter(({ from, to }) => placeOf(to) === place && chains.has(placeOf(from)))
      .map((last) => [...(chains.get(placeOf(last.from)) ?? []), last])
      .sort((first, second) => first.length - second.length);
    if (shortest) cycles.push(shortest);
  }
  return cycles;
}
