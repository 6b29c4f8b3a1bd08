// An export is passed on, and a JSON file that a model imports for one setting may hold secrets beside it. So an export
// carries only the parts of such a file that the code can reach. Those are found by reading the code: each use of the
// import is followed through property reads, variables and destructuring, and where it goes any further (into a call,
// say) all of that part is kept.
import { extname, relative } from 'node:path';
import type { AnyNode } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { isRecord } from '../../model/input.ts';
import { parseJson } from '../../trace/json.ts';
import { readText } from '../files.ts';
import { scopesOf } from './compile/names.ts';
import type { Source } from './compile/source.ts';
import { literalOf, nameOf, readProgramFile } from './files.ts';
import { isInstalled } from './graph.ts';

/** The keys that lead to a part of a JSON value. */
type Keys = readonly string[];

const keyOf = (key: AnyNode, isComputed = false): string | undefined =>
  literalOf(key) ?? (isComputed ? undefined : nameOf(key));

/** The parts of the module `specifier` that a file can reach. */
function partsUsed(source: Source, specifier: string): Keys[] {
  const parents = new Map<AnyNode, AnyNode>();
  const requests: AnyNode[] = [];
  fullAncestor(source.tree, (visited, _, path) => {
    const node = visited as AnyNode;
    parents.set(node, path.at(-2) as AnyNode);
    const named = node.type === 'CallExpression' ? node.arguments[0] : 'source' in node ? node.source : undefined;
    if (literalOf(named ?? undefined) === specifier) requests.push(node);
  });
  const variables = scopesOf(source).scopes.flatMap((scope) => scope.variables);
  const followed = new Set<unknown>();

  function ofBinding(pattern: AnyNode, keys: Keys): Keys[] {
    if (pattern.type === 'ObjectPattern') {
      return pattern.properties.flatMap((property) => {
        const key = property.type === 'Property' ? keyOf(property.key, property.computed) : undefined;
        return key !== undefined && 'value' in property ? ofBinding(property.value, [...keys, key]) : [keys];
      });
    }
    const variable = variables.find(({ identifiers }) => identifiers.some((name) => (name as unknown) === pattern));
    if (!variable || followed.has(variable)) return [keys];
    followed.add(variable);
    const reads = variable.references.filter((reference) => reference.isRead());
    return reads.flatMap(({ identifier }) => ofExpression(identifier as AnyNode, keys));
  }

  function ofExpression(node: AnyNode, keys: Keys): Keys[] {
    const parent = parents.get(node);
    if (parent?.type === 'MemberExpression' && parent.object === node) {
      const key = keyOf(parent.property, parent.computed);
      return key === undefined ? [keys] : ofExpression(parent, [...keys, key]);
    }
    if (parent?.type !== 'VariableDeclarator') return [keys];
    const isExported = parents.get(parents.get(parent) as AnyNode)?.type === 'ExportNamedDeclaration';
    return isExported ? [keys] : ofBinding(parent.id, keys);
  }

  // The default export is the whole value.
  const bare = (keys: Keys): Keys[] => (keys[0] === 'default' ? [keys, keys.slice(1)] : [keys]);
  // It is asked for in some way that is not spelled out.
  if (requests.length === 0) return [[]];
  return requests.flatMap((request): Keys[] => {
    if (request.type === 'CallExpression' && nameOf(request.callee) === 'require') return ofExpression(request, []);
    if (request.type !== 'ImportDeclaration') return [[]];
    return request.specifiers.flatMap((one) => {
      if (one.type === 'ImportDefaultSpecifier') return ofBinding(one.local, []);
      return ofBinding(one.local, one.type === 'ImportSpecifier' ? [keyOf(one.imported) as string] : []).flatMap(bare);
    });
  });
}

function partOf(value: unknown, used: readonly Keys[]): unknown {
  // A method, such as `hasOwnProperty`, may look at any key.
  if (!isRecord(value) || used.some(([key]) => key === undefined || key in Object.prototype)) return value;
  const entries = Object.entries(value).flatMap(([key, part]) => {
    const inner = used.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
    return inner.length > 0 ? [[key, partOf(part, inner)]] : [];
  });
  return Object.fromEntries(entries);
}

/** Is told of a bundle's imports, and then gives each of the user's JSON files without the parts that none of them uses. */
export class JsonTrimmer {
  /** The files that are carried with nothing left out, as the user names them. */
  readonly whole: Set<string> = new Set();
  readonly #used: Map<string, Keys[]> = new Map();

  async noteImport(importer: string, specifier: string, path: string): Promise<void> {
    if (extname(path) !== '.json' || isInstalled(path)) return;
    const parts = partsUsed((await readProgramFile(importer)).source, specifier);
    this.#used.set(path, [...(this.#used.get(path) ?? []), ...parts]);
  }

  has(path: string): boolean {
    return this.#used.has(path);
  }

  /** Undefined for any other file. */
  trimmed(path: string): string | undefined {
    const used = this.#used.get(path);
    if (!used) return undefined;
    const value = parseJson(readText(path), path);
    const part = partOf(value, used);
    if (part === value) this.whole.add(relative('.', path));
    return JSON.stringify(part);
  }
}
