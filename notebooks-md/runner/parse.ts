import { fromMarkdown } from 'mdast-util-from-markdown';
import { resolveName, WeftError } from '../../sim/model/errors.ts';

type Root = ReturnType<typeof fromMarkdown>;
type Node = Root['children'][number];

export type Action =
  { kind: 'script'; setup: boolean } | { kind: 'shell'; scratch: boolean } | { kind: 'write' | 'edit'; file: string };

export interface Block {
  readonly action: Action;
  /** With, for a script, the setup blocks above it. */
  readonly code: string;
  /** The name of a slow block. */
  readonly slow?: string;
  /** As `file:line`. */
  readonly place: string;
  /** The output that stands under it, and what its opening comment holds. */
  saved?: { note: string; body: string };
}

/** A notebook is its pieces end to end, less the outputs. A piece with a block is that block's source. */
export interface Piece {
  readonly text: string;
  readonly prose: boolean;
  readonly block?: Block;
}

const FLAGS = ['setup', 'scratch', 'slow', 'file', 'manual'];
const SCRIPTS = ['ts', 'typescript'];
const SHELLS = ['sh', 'bash', 'shell'];
const OPENING = /^<!-- output(?: (.*))? -->$/;
export const CLOSING = '<!-- /output -->';

function flagsOf(meta: string, place: string): Map<string, string> {
  const flags = new Map<string, string>();
  for (const word of meta.split(/\s+/).filter(Boolean)) {
    const [typed, value = ''] = word.split('=');
    const flag = resolveName(`flag at ${place}`, typed, FLAGS);
    if ((flag === 'slow' || flag === 'file') && !value) throw new WeftError(`${place}: write ${flag}=NAME.`);
    flags.set(flag, value);
  }
  return flags;
}

function actionOf(language: string, flags: Map<string, string>): Action | undefined {
  const file = flags.get('file');
  if (flags.has('manual')) return undefined;
  if (file) return { kind: language === 'diff' ? 'edit' : 'write', file };
  if (SCRIPTS.includes(language)) return { kind: 'script', setup: flags.has('setup') };
  return SHELLS.includes(language) ? { kind: 'shell', scratch: flags.has('scratch') } : undefined;
}

/** A block inside a list or a quotation would look as if it ran. */
function refuseNested(node: Node, name: string): void {
  for (const child of 'children' in node ? node.children : []) {
    const place = `${name}:${child.position?.start.line}`;
    if (child.type === 'code' && actionOf(child.lang?.toLowerCase() ?? '', flagsOf(child.meta ?? '', place))) {
      throw new WeftError(`${place}: a nested block cannot run. Move it to the top level, or mark it "manual".`);
    }
    refuseNested(child, name);
  }
}

const startOf = (node: Node): number => node.position?.start.offset ?? 0;
const endOf = (node: Node): number => node.position?.end.offset ?? 0;
const endsFold = (node: Node | undefined): boolean => node?.type === 'html' && node.value === '</details>';
const noteOf = (node: Node | undefined): string | undefined =>
  node?.type === 'html' && OPENING.test(node.value) ? (OPENING.exec(node.value)?.[1] ?? '') : undefined;

export function parseNotebook(source: string, name: string): Piece[] {
  const nodes = fromMarkdown(source).children;
  const pieces: Piece[] = [];
  let setup = '';
  let taken = 0;
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    const place = `${name}:${node.position?.start.line}`;
    if (noteOf(node) !== undefined) throw new WeftError(`${place}: this output follows no block that runs. Delete it.`);
    refuseNested(node, name);
    if (node.type !== 'code') continue;

    const flags = flagsOf(node.meta ?? '', place);
    const action = actionOf(node.lang?.toLowerCase() ?? '', flags);
    const code = action?.kind === 'script' ? `${setup}${node.value}\n` : `${node.value}\n`;
    if (action?.kind === 'script' && action.setup) setup = code;
    const block: Block | undefined = action && { action, code, slow: flags.get('slow'), place };
    pieces.push({ text: source.slice(taken, startOf(node)), prose: true });
    // The output of a block that is folded away stands below the fold, where it is seen.
    if (endsFold(nodes[index + 1])) index++;
    taken = endOf(nodes[index]);
    pieces.push({ text: source.slice(startOf(node), taken), prose: false, block });

    const note = noteOf(nodes[index + 1]);
    if (!block || note === undefined) continue;
    const isMarker = (other: Node): boolean => other.type === 'html' && /^<!-- \/?output/.test(other.value);
    const closing = nodes.slice(index + 2).find(isMarker);
    if (closing?.type !== 'html' || closing.value !== CLOSING) {
      throw new WeftError(`${place}: this block's output does not end with ${CLOSING}.`);
    }
    block.saved = { note, body: source.slice(endOf(nodes[index + 1]), startOf(closing)).trim() };
    index = nodes.indexOf(closing);
    taken = endOf(closing);
  }
  return [...pieces, { text: source.slice(taken), prose: true }];
}
