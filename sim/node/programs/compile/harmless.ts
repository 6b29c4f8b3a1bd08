// Finds the code that can change nothing outside its own function, so that the answers which run only such code can be
// tried in one order (actors/process/runtime/quiet.ts). It goes by a list of what is allowed: reading, comparing, making
// objects, declaring what no closure sees, and calling a pure function or one of its own file. Even that can run other code, such as a getter. So
// every other function begins by saying that it acts.
import type { Function as AnyFunction, AnyNode, CallExpression, Identifier } from 'acorn';
import type { ScopeManager, Variable } from 'eslint-scope';
import { HARMLESS_MARK, INTRINSICS } from '../../../actors/process/runtime/bundle.ts';
import type { ScopeNode, Source, Visit } from './source.ts';

const ACTS = '$weft.watch.acts=true';

const ALLOWED = new Set(
  `Literal Identifier PrivateIdentifier ThisExpression TemplateLiteral TemplateElement BinaryExpression LogicalExpression
  ConditionalExpression MemberExpression ChainExpression ObjectExpression Property ArrayExpression ObjectPattern
  AssignmentPattern BlockStatement ExpressionStatement EmptyStatement IfStatement ReturnStatement ThrowStatement
  TryStatement CatchClause VariableDeclarator`.split(/\s+/),
);
/** With one argument, so that none of them is handed a function to call. */
const PURE_FUNCTIONS = new Set([
  'JSON.parse',
  'JSON.stringify',
  'Number',
  'String',
  'Boolean',
  'parseInt',
  'parseFloat',
]);

/** Each built-in method of one of these names only reads, and calls no function that it is given. */
const PURE_METHODS = new Set(
  `toString trim trimStart trimEnd toLowerCase toUpperCase split slice at join includes indexOf startsWith endsWith isFile
  isDirectory`.split(/\s+/),
);
const ERRORS = new Set(['Error', 'TypeError', 'RangeError']);

export const isFunction = (node: AnyNode): node is AnyNode & AnyFunction => 'generator' in node;

const childrenOf = (node: AnyNode): AnyNode[] =>
  Object.values(node)
    .flat()
    .filter((value) => typeof value?.type === 'string');

/** A generator is left out, as a call of one runs only its parameters. */
function isFixedFunction({ defs, references }: Variable): boolean {
  if (defs.length !== 1 || references.some((one) => one.isWrite() && !one.init)) return false;
  const [{ type, node }] = defs;
  const declared = node as unknown as AnyNode;
  const isPlain = declared.type === 'VariableDeclarator' && declared.id.type === 'Identifier';
  const value = type === 'FunctionName' ? declared : isPlain && declared.init;
  return value ? isFunction(value) && !value.generator : false;
}

export class Harmless {
  readonly #source: Source;
  readonly #manager: ScopeManager;
  /** The identifiers that mean one of the language's own globals. */
  readonly #intrinsics: ReadonlySet<unknown>;
  /** The identifiers that always mean a function of this file, which says for itself whether it acts. */
  readonly #ownFunctions: ReadonlySet<unknown>;

  constructor(source: Source, manager: ScopeManager) {
    const unresolved = manager.globalScope?.through ?? [];
    const known = unresolved.filter(({ identifier, from }) => from.type !== 'with' && INTRINSICS.has(identifier.name));
    this.#source = source;
    this.#manager = manager;
    this.#intrinsics = new Set(known.map(({ identifier }) => identifier));
    const uses = manager.scopes
      .flatMap(({ variables }) => variables.filter(isFixedFunction))
      .flatMap((one) => one.references);
    this.#ownFunctions = new Set(uses.filter(({ from }) => from.isStrict).map(({ identifier }) => identifier));
  }

  /** Whether all is harmless that an async function does after the `await` at the end of the path. */
  isAfter(path: readonly AnyNode[]): boolean {
    const owner = path.findLastIndex(isFunction);
    if (owner < 0 || (path[owner] as AnyFunction).generator) return false;
    return path.slice(owner + 1, -1).every((node, at) => {
      const inner = path[owner + at + 2];
      // A pattern stands before its value, and runs after it.
      const comesLater = (child: AnyNode): boolean => child.start > inner.start || node.type === 'VariableDeclarator';
      const later = childrenOf(node).filter((child) => child !== inner && comesLater(child));
      return this.#isAllowed(node) && later.every((child) => this.#isWholly(child));
    });
  }

  readonly visit: Visit = (node) => {
    if (!isFunction(node)) return;
    const { body, params } = node;
    const source = this.#source;
    if (!node.async && !node.generator && [...params, body].every((part) => this.#isWholly(part))) {
      source.edited.appendLeft(body.start, HARMLESS_MARK);
    } else if (body.type === 'BlockStatement') {
      const first = body.body.find((statement) => !('directive' in statement));
      source.edited.appendLeft(first?.start ?? body.end - 1, `${ACTS};`);
    } else source.wrap(body, `(${ACTS},`, ')');
  };

  #isWholly(node: AnyNode): boolean {
    return this.#isAllowed(node) && childrenOf(node).every((child) => this.#isWholly(child));
  }

  /** Whatever its children are. */
  #isAllowed(node: AnyNode): boolean {
    if (node.type === 'UnaryExpression') return node.operator !== 'delete';
    if (node.type === 'CallExpression') return this.#isPure(node);
    if (node.type === 'NewExpression')
      return this.#intrinsics.has(node.callee) && ERRORS.has((node.callee as Identifier).name);
    if (node.type !== 'VariableDeclaration') return ALLOWED.has(node.type);
    const isPrivate = this.#manager
      .getDeclaredVariables(node as ScopeNode)
      .every(({ scope, references }) => references.every(({ from }) => from.variableScope === scope.variableScope));
    return isPrivate && (node.kind === 'const' || node.kind === 'let');
  }

  #isPure({ callee, arguments: given }: CallExpression): boolean {
    if (this.#ownFunctions.has(callee)) return true;
    const method = callee.type === 'MemberExpression' && !callee.computed && callee.property;
    if (method && method.type === 'Identifier' && PURE_METHODS.has(method.name)) return true;
    const root = callee.type === 'MemberExpression' ? callee.object : callee;
    const name = this.#source.text.slice(callee.start, callee.end);
    return given.length === 1 && this.#intrinsics.has(root) && PURE_FUNCTIONS.has(name);
  }
}
