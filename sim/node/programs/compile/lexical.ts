// `this`, `arguments`, `super` and `new.target`. An async arrow becomes a generator, which would have its own of these.
// So it is called on an object of arrows that reach the outer ones, and it reads them from there.
import type { AnyNode } from 'acorn';
import type { ScopeManager } from 'eslint-scope';
import type { ScopeNode, Source, Visit } from './source.ts';

const OUTER = {
  this: 'this',
  // The host would give a sloppy function its own global object.
  sloppyThis: '$weft.self(this)',
  arguments: 'arguments',
  newTarget: 'new.target',
  superConstructor: '(...values)=>super(...values)',
  superMembers: '$weft.members((key)=>super[key],(key,value)=>{super[key]=value})',
  superMethods: '$weft.members((key)=>super[key]?.bind(this))',
};

type Use = keyof typeof OUTER;

/** Where in the path the code begins that shares one `this` with its last node. */
function ownerOf(path: readonly AnyNode[]): number {
  return path.findLastIndex(
    (one, at) =>
      ['Program', 'FunctionDeclaration', 'FunctionExpression', 'StaticBlock'].includes(one.type) ||
      (one.type === 'PropertyDefinition' && one.value === path[at + 1]),
  );
}

export class Lexical {
  readonly #source: Source;
  readonly #manager: ScopeManager;
  /** For each async arrow that has uses: those that it must reach, or none if an async arrow around it does that. */
  readonly #uses: Map<AnyNode, Set<Use>> = new Map();

  constructor(source: Source, manager: ScopeManager) {
    this.#source = source;
    this.#manager = manager;
  }

  /** What stands for it, if it is inside an async arrow. */
  use(use: Use, path: readonly AnyNode[]): string | undefined {
    const arrows = path.slice(ownerOf(path)).filter((one) => one.type === 'ArrowFunctionExpression' && one.async);
    for (const arrow of arrows) if (!this.#uses.has(arrow)) this.#uses.set(arrow, new Set());
    return this.#uses.get(arrows[0])?.add(use) && `(this.${use}())`;
  }

  /** What an async arrow is to be called on. */
  receiverOf(arrow: AnyNode): string | undefined {
    const uses = this.#uses.get(arrow);
    return uses && (uses.size === 0 ? 'this' : `{${[...uses].map((use) => `${use}:()=>${OUTER[use]}`)}}`);
  }

  readonly visit: Visit = (node, path) => {
    const use = this.#useAt(node, path);
    const text = use && (this.use(use, path) ?? (use === 'sloppyThis' && `(${OUTER[use]})`));
    if (text) this.#source.replace(node, text);
  };

  #useAt(node: AnyNode, path: readonly AnyNode[]): Use | undefined {
    if (node.type === 'MetaProperty') return node.meta.name === 'new' ? 'newTarget' : undefined;
    if (node.type === 'ThisExpression') {
      const scope = this.#manager.acquire(path[ownerOf(path)] as ScopeNode, true);
      return scope?.isStrict === false ? 'sloppyThis' : 'this';
    }
    if (node.type !== 'Super') return undefined;
    const [outer, parent] = path.slice(-3);
    if (parent.type === 'CallExpression') return 'superConstructor';
    return outer.type === 'CallExpression' && outer.callee === parent ? 'superMethods' : 'superMembers';
  }
}
