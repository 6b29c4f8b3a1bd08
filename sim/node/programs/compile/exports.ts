// An ES module's imports and exports. They leave its text, and become the tables by which a process links it.
import type { AnyNode, ExportDefaultDeclaration, Identifier, Literal } from 'acorn';
import type { ScopeManager } from 'eslint-scope';
import { type Binding, type Linkage, NAMESPACE } from '../../../actors/process/runtime/bundle.ts';
import { DEFAULT_EXPORT } from './async.ts';
import type { PlaceOf } from './instrument.ts';
import type { ScopeNode, Source, Visit } from './source.ts';

const spelled = (name: Identifier | Literal): string => (name.type === 'Identifier' ? name.name : String(name.value));

export function moduleExpressions(source: Source): Visit {
  return (node) => {
    if (node.type === 'MetaProperty' && node.meta.name === 'import') source.replace(node, '$weftModule.meta');
    if (node.type === 'ImportExpression') {
      source.replace({ start: node.start, end: node.start + 'import'.length }, '$weftModule.import');
    }
  };
}

/** Gives the variable that holds it. */
function declareDefault(source: Source, node: ExportDefaultDeclaration, prologue: string[]): string {
  const { declaration } = node;
  const keywords = { start: node.start, end: source.certain('default', node.start, declaration.start).end };
  const name = declaration.type.endsWith('Declaration') && 'id' in declaration ? declaration.id?.name : undefined;
  if (name === undefined && declaration.type !== 'FunctionDeclaration') {
    // As a property's value, an anonymous function or class is named "default".
    source.replace(keywords, `const ${DEFAULT_EXPORT}={default:`);
    if (source.text[node.end - 1] === ';') source.replace({ start: node.end - 1, end: node.end }, '');
    source.edited.appendLeft(node.end, '}.default;');
    return DEFAULT_EXPORT;
  }
  source.replace(keywords, '');
  if (name !== undefined) return name;
  source.edited.appendLeft(source.certain('(', declaration.start, declaration.end).start, ` ${DEFAULT_EXPORT}`);
  prologue.push(`$weft.named(${DEFAULT_EXPORT},"default");`);
  return DEFAULT_EXPORT;
}

export interface Declared {
  readonly linkage: Linkage;
  /** The module's own names for `linkage.imports`. */
  readonly imported: readonly string[];
  /** The variables that `linkage.exports` refers to by number. */
  readonly exported: readonly string[];
}

export function takeDeclarations(
  source: Source,
  manager: ScopeManager,
  prologue: string[],
  placeOf: PlaceOf,
): Declared {
  const statements = source.tree.body as AnyNode[];
  const requests = statements.flatMap((node) =>
    'source' in node && node.source ? { specifier: String((node.source as Literal).value), line: placeOf(node) } : [],
  );
  const imports = new Map<string, Binding>();
  const exports = new Map<string, number | Binding>();
  const exported: string[] = [];
  const stars: string[] = [];
  const exportAs = (name: string, local: string): unknown =>
    exports.set(name, imports.get(local) ?? exported.push(local) - 1);

  for (const node of statements) {
    if (node.type !== 'ImportDeclaration') continue;
    for (const one of node.specifiers) {
      const whole = one.type === 'ImportDefaultSpecifier' ? 'default' : NAMESPACE;
      imports.set(one.local.name, [
        String(node.source.value),
        one.type === 'ImportSpecifier' ? spelled(one.imported) : whole,
      ]);
    }
    source.replace(node, '');
  }
  for (const node of statements) {
    if (node.type === 'ExportDefaultDeclaration') exportAs('default', declareDefault(source, node, prologue));
    else if (node.type === 'ExportAllDeclaration') {
      if (node.exported) exports.set(spelled(node.exported), [String(node.source.value), NAMESPACE]);
      else stars.push(String(node.source.value));
      source.replace(node, '');
    } else if (node.type === 'ExportNamedDeclaration') {
      const { declaration } = node;
      const variables = declaration ? manager.getDeclaredVariables(declaration as ScopeNode) : [];
      for (const { name, scope } of variables) if (scope.type === 'module') exportAs(name, name);
      for (const one of node.specifiers) {
        if (node.source) exports.set(spelled(one.exported), [String(node.source.value), spelled(one.local)]);
        else exportAs(spelled(one.exported), spelled(one.local));
      }
      source.replace({ start: node.start, end: declaration ? node.start + 'export'.length : node.end }, '');
    }
  }
  const linkage = { requests, imports: [...imports.values()], exports: [...exports], stars };
  return { linkage, imported: [...imports.keys()], exported };
}
