import { existsSync, mkdirSync, openSync, readFileSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { isWeftError, messageOf, WeftError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';

/** Runs a file operation, and words its failure for the user. */
export function onFile<TResult>(path: string, verb: string, operation: () => TResult): TResult {
  try {
    return operation();
  } catch (error) {
    if (isWeftError(error)) throw error;
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
    throw new WeftError(`${path}: Cannot ${verb}: ${cause}.`, { cause: error });
  }
}

function statInput(path: string): Stats {
  const stats = statSync(path);
  // A device may never end. A pipe is let through for the shell's `<(...)`.
  if (!stats.isFile() && !stats.isFIFO()) throw new WeftError(`${path}: Not a file.`);
  return stats;
}

/** Strict UTF-8. A byte order mark stays in the text, so that an edited file keeps it; the JSON parser skips it. */
function decoderFor(source: string): (bytes?: Uint8Array, stream?: boolean) => string {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  return (bytes, stream) => {
    try {
      return decoder.decode(bytes, { stream });
    } catch (error) {
      throw new WeftError(`${source}: Not UTF-8 text. Save it as UTF-8.`, { cause: error });
    }
  };
}

export function readText(path: string, { maxBytes = LIMITS.fileBytes } = {}): string {
  const bytes = onFile(path, 'read', () => {
    if (statInput(path).size > maxBytes) {
      throw new WeftError(`${path}: Larger than the limit of ${maxBytes / 2 ** 20} MB.`);
    }
    return readFileSync(path);
  });
  return decoderFor(path)(bytes);
}

/** A descriptor, for reading a file of any size as a stream. */
export function openInput(path: string): number {
  return onFile(path, 'read', () => statInput(path) && openSync(path, 'r'));
}

export async function* streamText(bytes: Readable, source: string, signal?: AbortSignal): AsyncGenerator<string> {
  const decode = decoderFor(source);
  for await (const chunk of signal ? addAbortSignal(signal, bytes) : bytes) yield decode(chunk, true);
  yield decode();
}

/** Replaces the file whole or not at all, and makes its folder. */
export function writeText(path: string, text: string): void {
  onFile(path, 'write', () => {
    mkdirSync(dirname(path), { recursive: true });
    // Renaming onto a device or a pipe would replace it.
    if (existsSync(path) && !statSync(path).isFile()) writeFileSync(path, text);
    // write-file-atomic 7.0 writes once, and takes the short write of a full disk for success. So it is given no text.
    else writeFileAtomic.sync(path, '', { tmpfileCreated: (scratch) => writeFileSync(scratch, text) });
  });
}

/** Writes a file only if the name is free, even against another process. */
export function writeNewText(path: string, text: string): boolean {
  const claimed = onFile(path, 'write', () => {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(path, '', { flag: 'wx' });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
  });
  try {
    if (claimed) writeText(path, text);
    return claimed;
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

/** Refuses, before any work is done, an output that is a folder or one of the inputs. */
export function checkOutput(path: string | undefined, inputs: readonly (string | undefined)[]): void {
  if (path === undefined) return;
  if (path === '') throw new WeftError('The name of the output file is empty.');
  // As bigints, because a file's number on Windows is too long for a float.
  const output = onFile(path, 'write', () => statSync(path, { throwIfNoEntry: false, bigint: true }));
  if (output?.isDirectory() || /[/\\]$/.test(path)) throw new WeftError(`${path}: This is a folder. Name a file.`);
  const isOutput = (input: string | undefined): boolean => {
    const stats = input !== undefined && existsSync(input) ? statSync(input, { bigint: true }) : undefined;
    return stats?.ino === output?.ino && stats?.dev === output?.dev;
  };
  if (output && inputs.some(isOutput)) throw new WeftError(`${path}: This is an input. Name another file to write.`);
}
