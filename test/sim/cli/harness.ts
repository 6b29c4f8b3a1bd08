import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, expect, vi } from 'vitest';
import { PACKAGE_ROOT } from '../../../sim/node/package.ts';

export const STARTER = join(PACKAGE_ROOT, 'starter/race.model.ts');
export const AWKWARD = join(import.meta.dirname, 'fixtures/awkward.model.ts');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'weft-test-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder outside the checkout. A value that is no string is written as JSON. */
export function folderWith(files: Record<string, unknown> = {}): string {
  const folder = mkdtempSync(join(scratch, 'folder-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

/** Compiles today's source to a folder of its own, as built code starts much faster. Returns the command's entry. */
export function buildWeft(): string {
  const root = folderWith();
  cpSync(join(PACKAGE_ROOT, 'package.json'), join(root, 'package.json'));
  for (const name of ['node_modules', 'starter']) symlinkSync(join(PACKAGE_ROOT, name), join(root, name));
  const flags = ['--noCheck', '--declaration', 'false', '--outDir', join(root, 'dist')];
  execFileSync(join(PACKAGE_ROOT, 'node_modules/.bin/tsc'), flags, { cwd: PACKAGE_ROOT });
  return join(root, 'dist/sim/cli/main.js');
}

export function start(command: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, FORCE_COLOR: undefined, ...env } });
  child.stdin.end();
  return child;
}

/** Waits for a pattern in a process's output, and goes on reading it so that the process never blocks. */
export function said(output: Readable, pattern: RegExp): Promise<RegExpExecArray> {
  return new Promise((resolve, reject) => {
    createInterface(output)
      .on('line', (line) => pattern.test(line) && resolve(pattern.exec(line)))
      .on('close', () => reject(new Error(`The output ended without ${pattern}.`)));
  });
}

/** Waits until a process has ended, whether or not anyone has reaped it. Ends it if it does not. */
export async function ended(pid: number): Promise<void> {
  const state = () => spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  try {
    await vi.waitFor(() => expect(state()).toMatch(/^(Z|$)/), { timeout: 60_000, interval: 100 });
  } catch (error) {
    process.kill(pid, 'SIGKILL');
    throw error;
  }
}

export async function run(command: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  const child = start(command, args, cwd, env);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}
