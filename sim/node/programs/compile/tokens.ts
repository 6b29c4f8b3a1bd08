// A `Math.random()` that is written out with its digits, as in `'job-' + Math.random()`, makes a name and decides
// nothing. It is drawn as a token, like the bytes of a UUID, and so is never made to fall very low or very high.
import type { AnyNode } from 'acorn';
import type { Source, Visit } from './source.ts';

/** With fewer digits than this, `toFixed` is rounding a number. */
const TOKEN_DIGITS = 8;

/** Whether it is a call of the method of this name. */
const calls = (node: AnyNode, name: string): boolean =>
  node.type === 'CallExpression' &&
  node.callee.type === 'MemberExpression' &&
  !node.callee.computed &&
  Reflect.get(node.callee.property, 'name') === name;

const isDraw = (node: AnyNode): boolean =>
  calls(node, 'random') && 'arguments' in node && node.arguments.length === 0 && nameOfReceiver(node) === 'Math';

const nameOfReceiver = (call: AnyNode): unknown => Object(call).callee.object.name;

const isText = (node: AnyNode): boolean =>
  node.type === 'TemplateLiteral' ||
  (node.type === 'Literal' && typeof node.value === 'string') ||
  (node.type === 'BinaryExpression' && node.operator === '+' && (isText(node.left) || isText(node.right)));

function isWrittenOut([outer, parent]: readonly AnyNode[]): boolean {
  if (parent.type === 'TemplateLiteral') return outer.type !== 'TaggedTemplateExpression';
  if (parent.type !== 'MemberExpression') return isText(parent);
  const [digits] = 'arguments' in outer && outer.callee === parent && calls(outer, 'toFixed') ? outer.arguments : [];
  return digits?.type === 'Literal' && Number(digits.value) >= TOKEN_DIGITS;
}

export function tokens(source: Source): Visit {
  return (node, path) => {
    if (isDraw(node) && isWrittenOut(path.slice(-3))) source.wrap(node, '$weft.token(()=>', ')');
  };
}
