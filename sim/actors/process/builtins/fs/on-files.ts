import type { Bytes } from '../../../../devices/device.ts';
import type { DiskCall } from '../../../../devices/disk/calls.ts';
import { FLAGS } from '../../../../devices/disk/flags.ts';
import type { OnFile } from '../../../../devices/disk/routines.ts';
import { absolutePath, decoded, encoded, flagsOf, integerOf, modeOf, type Options, optionsOf } from './arguments.ts';
import { CONSTANTS } from './constants.ts';
import type { Files, Form, Operation, Operations } from './operation.ts';

type Target = { fd: number; path: string };

/** The most that the promise form of `writeFile` writes in one call. */
const CHUNK = 512 * 1024;

const inChunks = (data: Bytes): Bytes[] =>
  Array.from({ length: Math.ceil(data.length / CHUNK) }, (_, index) => data.slice(index * CHUNK, (index + 1) * CHUNK));

/** The functions that open a file. */
export function fileOperations({ realm, descriptors }: Files): Operations {
  /** `file` is a path, which is opened for the calls and closed after them, or a descriptor or handle. */
  function using(file: unknown, options: Options, fallback: string, calls: (target: Target) => OnFile[]): Operation {
    const { signal } = options;
    const given = typeof file === 'number' ? file : (file as { fd?: number })?.fd;
    if (given !== undefined) return { request: { call: 'sequence', calls: calls(descriptors.of(given)) }, signal };
    const opening = {
      path: absolutePath(realm, file),
      flags: flagsOf(options.flag, fallback),
      mode: modeOf(options.mode),
    };
    const fd = descriptors.take(opening.path);
    return {
      request: { call: 'using', ...opening, fd, calls: calls({ fd, path: opening.path }) },
      settle: () => descriptors.free(fd),
      signal,
    };
  }

  const writer =
    (fallback: string) =>
    (form: Form, file: unknown, data: unknown, given: unknown): Operation => {
      const options = optionsOf(given);
      const isIterable = form === 'promise' && typeof data === 'object' && !ArrayBuffer.isView(data);
      const parts = isIterable && Symbol.iterator in Object(data) ? [...(data as Iterable<unknown>)] : [data];
      const bytes = (): Bytes[] => parts.map((part) => encoded(realm, part, options.encoding));
      const copied = bytes();
      const chunks = copied.flatMap((part) => (form === 'promise' ? inChunks(part) : part || []));
      const operation = using(file, options, fallback, (target) => [
        ...chunks.map((chunk): DiskCall => ({ call: 'write', ...target, data: chunk })),
        ...(options.flush ? [{ call: 'fsync', ...target } as const] : []),
      ]);
      return { ...operation, finish: () => {}, isIntact: () => bytes().every((part, index) => part === copied[index]) };
    };

  return {
    open(_, file, flags, mode) {
      const opening = { path: absolutePath(realm, file), flags: flagsOf(flags, 'r'), mode: modeOf(mode) };
      const fd = descriptors.take(opening.path);
      return {
        request: { call: 'open', ...opening, fd },
        settle: (failure) => failure && descriptors.free(fd),
        finish: () => fd,
      };
    },
    readFile(form, file, given) {
      const options = optionsOf(given);
      // As in Node 20.20, where only text that is read synchronously is not measured first.
      const sized = form !== 'sync' || !/^utf-?8$/.test(options.encoding ?? '');
      const chunk = form === 'sync' ? 8 * 1024 : 64 * 1024;
      const operation = using(file, options, 'r', (target) => [{ call: 'readAll', ...target, sized, chunk }]);
      return { ...operation, finish: (data: Bytes) => decoded(realm, data, options.encoding) };
    },
    writeFile: writer('w'),
    appendFile: writer('a'),
    truncate(_, file, wanted = 0) {
      const length = integerOf('len', Math.max(wanted as number, 0));
      return using(file, {}, 'r+', (target) => [{ call: 'ftruncate', ...target, length }]);
    },
    copyFile(_, source, target, mode) {
      const [from, to] = [source, target]
        .map((file) => absolutePath(realm, file))
        .map((path) => ({ path, fd: descriptors.take(path), flags: FLAGS.O_RDONLY }));
      const flags = Number(mode) & CONSTANTS.COPYFILE_EXCL ? FLAGS.O_EXCL : 0;
      return {
        request: { call: 'copyFile', from, to: { ...to, flags } },
        settle(): void {
          descriptors.free(from.fd);
          descriptors.free(to.fd);
        },
      };
    },
  };
}
