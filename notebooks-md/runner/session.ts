import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, WeftError } from '../../sim/model/errors.ts';
import { collect, type Output, print } from './output.ts';
import type { Block } from './parse.ts';
import { PROJECT, runShell } from './shell.ts';

const DURATION = /\b\d[\d,.]* ?(ms|s)\b/g;

/** Applies a diff without line numbers: its unchanged and `-` lines must stand in the text exactly once. */
export function applyDiff(text: string, diff: string): string {
  return diff.split(/^@@.*\n/m).reduce((current, hunk) => {
    const lines = hunk.split('\n').slice(0, -1);
    const without = (sign: string): string =>
      lines.flatMap((line) => (line.startsWith(sign) ? [] : `${line.slice(1)}\n`)).join('');
    if (lines.length === 0) return current;
    const around = current.split(without('+'));
    if (around.length !== 2)
      throw new WeftError(`These lines stand ${around.length - 1} times in the file:\n${without('+')}`);
    return around.join(without('-'));
  }, text);
}

/** Runs one notebook's blocks, which share a scratch folder. */
export class Session {
  readonly #folder: string;
  readonly #scratch = realpathSync(mkdtempSync(join(tmpdir(), 'weft-notebook-')));
  #current = this.#scratch;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async run(block: Block): Promise<Output> {
    try {
      return await collect(() => this.#act(block));
    } catch (error) {
      throw new WeftError(`${block.place}: ${messageOf(error)}`, { cause: error });
    }
  }

  close(): void {
    rmSync(this.#scratch, { recursive: true, force: true });
  }

  async #act({ action, code, slow }: Block): Promise<void> {
    if (action.kind === 'script') return this.#import(code);
    if (action.kind === 'shell') {
      const { stdout, folder } = runShell(code, action.scratch ? this.#current : PROJECT);
      if (action.scratch) this.#current = folder;
      const portable = stdout.replaceAll(this.#scratch, '.').replaceAll(PROJECT, '');
      if (portable.trim()) print((slow ? portable : portable.replace(DURATION, '… $1')).trimEnd());
      return;
    }
    const path = resolve(this.#current, action.file);
    if (!path.startsWith(this.#scratch + sep)) throw new WeftError(`${action.file} is outside the scratch folder.`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, action.kind === 'write' ? code : applyDiff(readFileSync(path, 'utf8'), code));
  }

  // Beside the notebook, so that imports mean what a reader takes them to mean.
  async #import(code: string): Promise<void> {
    const path = join(this.#folder, `.block-${randomUUID()}.mts`);
    // The module deletes itself once it is loaded, so that an interrupt leaves nothing behind.
    writeFileSync(path, `(await import('node:fs')).rmSync(${JSON.stringify(path)}); ${code}`);
    try {
      await import(pathToFileURL(path).href);
    } finally {
      rmSync(path, { force: true });
    }
  }
}
