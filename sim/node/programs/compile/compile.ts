// Turns one file into the text of a function that a process runs. The code is edited in place and keeps its own mode,
// names and dead zones. The edits call `$weft`, which is sim/actors/process/runtime/helpers.ts. Nothing here needs Node,
// as code that a program makes with `new Function` is compiled while it runs, in the viewer too.
import type { AnyNode } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import type { Compile, Linkage } from '../../../actors/process/runtime/bundle.ts';
import { asyncFunctions } from './async.ts';
import { moduleExpressions, takeDeclarations } from './exports.ts';
import { Harmless } from './harmless.ts';
import { instrumentation, type Lines, semicolons, statementLines } from './instrument.ts';
import { Lexical } from './lexical.ts';
import { names, scopesOf } from './names.ts';
import { Source } from './source.ts';
import { tokens } from './tokens.ts';

export const UNFOLLOWED: Lines = { placeOf: () => undefined };

/**
 * The text is of a function that takes `$weftModule` and `given`, and gives the body. An ES module's body is a
 * generator: it yields the readers of its exports,
 * is sent those of its imports, and yields once more before its statements run.
 */
export function compile(source: Source, given: readonly string[], lines: Lines): { text: string; linkage?: Linkage } {
  const manager = scopesOf(source);
  const lexical = new Lexical(source, manager);
  const harmless = new Harmless(source, manager);
  const prologue: string[] = [];
  const visits = [
    names(source, manager, lexical, given),
    lexical.visit,
    moduleExpressions(source),
    instrumentation(source, lines),
    tokens(source),
    harmless.visit,
    asyncFunctions(source, manager, lexical, harmless, prologue),
    semicolons(source),
    statementLines(source, lines),
  ];
  fullAncestor(source.tree, (node, _, path) => {
    for (const visit of visits) visit(node as AnyNode, path as AnyNode[]);
  });
  // A file may declare a `require` of its own with `const`, which a parameter would forbid.
  const outer = `(${['$weftModule', ...given]})=>`;
  if (!source.isModule) return { text: `${outer}function(){${source.edited}\n}` };
  const { linkage, imported, exported } = takeDeclarations(
    source,
    manager,
    prologue,
    lines.isPackage ? UNFOLLOWED.placeOf : lines.placeOf,
  );
  const link = `const[${imported}]=yield[${exported.map((name) => `()=>${name}`)}];yield;`;
  return { text: `${outer}function*(){"use strict";${prologue.join('')}${link}${source.edited}\n}`, linkage };
}

export const compileScript: Compile = (text, given) => compile(new Source(text, 'commonjs'), given, UNFOLLOWED).text;
