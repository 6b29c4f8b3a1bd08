import { findNodeAtLocation, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { WeftError } from '../model/errors.ts';
import type { Path } from '../model/input.ts';
import { LIMITS } from '../model/limits.ts';

const SYNTAX_ERRORS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'is not JSON. Keys and strings need straight double quotes',
  InvalidNumberFormat: 'Malformed number',
  PropertyNameExpected: 'Expected a key in double quotes',
  ValueExpected: 'Expected a value',
  ColonExpected: 'Expected ":"',
  CommaExpected: 'Expected ","',
  CloseBraceExpected: 'Expected "}"',
  CloseBracketExpected: 'Expected "]"',
  EndOfFileExpected: 'Unexpected text after the end of the value',
  UnexpectedEndOfComment: 'This comment is never closed',
  UnexpectedEndOfString: 'This string is not closed on its line',
  UnexpectedEndOfNumber: 'Malformed number',
  InvalidUnicode: 'Malformed \\u escape in this string',
  InvalidEscapeCharacter: 'Unknown escape in this string. Write a backslash as \\\\',
  InvalidCharacter: 'Control character in this string. Write it as an escape, such as \\t',
};

// The only place that knows of a byte order mark. A space in its place keeps every offset, for edits to the text.
const withoutBom = (text: string): string => text.replace(/^\uFEFF/, ' ');

export const treeOf = (text: string): Node | undefined => parseTree(withoutBom(text), [], { allowTrailingComma: true });

function placeAt(text: string, source: string, offset: number, firstLine = 1): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${source}:${firstLine + lines.length - 1}:${lines[lines.length - 1].length + 1}`;
}

/** `source:line:column` of the value at `path`, or of the nearest one around it. */
export function placeOf(text: string, source: string, path: Path): string {
  const tree = treeOf(text);
  const segments = path.filter((segment) => typeof segment !== 'symbol');
  for (; tree && segments.length > 0; segments.pop()) {
    const node = findNodeAtLocation(tree, segments);
    if (node) return placeAt(text, source, node.offset);
  }
  return source;
}

/** JSON as people save it: a BOM, comments and trailing commas are fine. `source` names it in messages. */
export function parseJson(text: string, source: string, firstLine = 1): unknown {
  if (text.length > LIMITS.fileBytes) {
    throw new WeftError(`${source}: Larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB.`);
  }
  const refuse = (offset: number, cause: string): never => {
    throw new WeftError(`${placeAt(text, source, offset, firstLine)}: ${cause}.`);
  };
  const top: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [top];
  let key = '';
  const add = (value: unknown): void => {
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const begin = (value: unknown[] | Record<string, unknown>, offset: number): void => {
    if (open.length > LIMITS.nesting) refuse(offset, `Nested deeper than the limit of ${LIMITS.nesting}`);
    add(value);
    open.push(value);
  };
  visit(
    withoutBom(text),
    {
      onObjectBegin: (offset) => begin({}, offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, offset) {
        if (name === '__proto__') refuse(offset, 'The key "__proto__" is not allowed');
        if (Object.hasOwn(open[open.length - 1], name)) refuse(offset, `The key "${name.slice(0, 80)}" is given twice`);
        key = name;
      },
      onLiteralValue(value, offset) {
        if (typeof value === 'number' && !Number.isFinite(value)) refuse(offset, 'This number is too large');
        add(value);
      },
      onError(code, offset, length) {
        const kind = printParseErrorCode(code);
        const symbol = kind === 'InvalidSymbol' ? `${text.slice(offset, offset + Math.min(length, 40))} ` : '';
        refuse(offset, symbol + (SYNTAX_ERRORS[kind] ?? 'Not valid JSON'));
      },
    },
    { allowTrailingComma: true },
  );
  return top[0];
}
