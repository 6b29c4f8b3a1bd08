// The files that a module reads from beside itself, such as its WebAssembly or its package.json. A bundle carries those
// that the module spells out, and a process that asks for any other is refused.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import { literalOf, nameOf, type ProgramFile } from './files.ts';

/** Such as `.env`, which must not end up in an HTML export. */
const isHidden = (path: string): boolean => basename(path).startsWith('.');

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // Most strings are no path at all.
    return false;
  }
}

/** The literal text among the parts of `join(here, 'a', 'b')`, `new URL('a', here)`, `here + '/a'` or a template. */
function spelledBy(node: AnyNode): string[] {
  if (node.type === 'TemplateLiteral') return node.expressions.length === 1 ? [node.quasis[1].value.raw] : [];
  const isCall = node.type === 'NewExpression' || (node.type === 'CallExpression' && nameOf(node.callee) !== 'require');
  const parts: AnyNode[] = isCall ? node.arguments : node.type === 'BinaryExpression' ? [node.left, node.right] : [];
  return parts.length < 2 ? [] : parts.flatMap((part) => literalOf(part) ?? []);
}

function pathsSpelledIn({ path, source }: ProgramFile): string[] {
  if (!['__dirname', '__filename', 'import.meta'].some((name) => source.text.includes(name))) return [];
  const named = new Set<string>();
  full(source.tree, (node) => named.add(join(dirname(path), ...spelledBy(node as AnyNode))));
  return [...named].filter((file) => !isHidden(file));
}

/** The files that the modules spell out, and the paths that they spell out at which there is nothing. */
export function assetsOf(files: readonly ProgramFile[]): { present: string[]; absent: string[] } {
  const paths = files.flatMap(pathsSpelledIn);
  return { present: paths.filter(isFile), absent: paths.filter((path) => !existsSync(path)) };
}
