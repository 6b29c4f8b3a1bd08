import type { Bytes } from '../../../../devices/device.ts';
import type { DiskCall } from '../../../../devices/disk/calls.ts';
import { FLAGS } from '../../../../devices/disk/flags.ts';
import type { OnFile } from '../../../../devices/disk/routines.ts';
import { unsupported } from '../../runtime/support.ts';
import {
  absolutePath,
  booleanOf,
  copyModeOf,
  decoded,
  encoded,
  flagsOf,
  lengthOf,
  modeOf,
  type Options,
  optionsOf,
  spelledPath,
} from './arguments.ts';
import { CONSTANTS } from './constants.ts';
import type { Files, Form, Operation, Operations } from './operation.ts';

type Target = { fd: number; path: string };

/** The most that the promise form of `writeFile` writes in one call. */
const CHUNK = 512 * 1024;

const inChunks = (data: Bytes): Bytes[] =>
  Array.from({ length: Math.ceil(data.length / CHUNK) }, (_, index) => data.slice(index * CHUNK, (index + 1) * CHUNK));

const isUtf8 = ({ encoding }: Options): boolean => encoding === 'utf8' || encoding === 'utf-8';

/** The functions that open a file. */
export function fileOperations({ realm, descriptors, carried }: Files): Operations {
  /** `file` is a path, which is opened for the calls and closed after them, or a descriptor. */
  function using(file: unknown, options: Options, fallback: string, calls: (target: Target) => OnFile[]): Operation {
    const { signal } = options;
    if (typeof file === 'number') return { request: { call: 'sequence', calls: calls(descriptors.of(file)) }, signal };
    const opening = {
      path: absolutePath(realm, file),
      flags: flagsOf(options.flag || undefined, fallback),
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
      const bytes = (): Bytes => encoded(realm, data, options.encoding);
      const copied = bytes();
      const chunks = form === 'promise' ? inChunks(copied) : [copied].filter(Boolean);
      // Node 20.20 passes over `flush` for a handle, and where `writeFileSync` is told that its text is UTF-8.
      const isPassedOver =
        form === 'promise' ? typeof file === 'number' : form === 'sync' && typeof data === 'string' && isUtf8(options);
      const flush = booleanOf('options.flush', options.flush ?? false) && (!isPassedOver || realm.launch.isFormat1);
      const operation = using(file, options, fallback, (target) => [
        ...chunks.map((chunk): DiskCall => ({ call: 'write', ...target, data: chunk })),
        ...(flush ? [{ call: 'fsync', ...target } as const] : []),
      ]);
      return { ...operation, finish: () => {}, isIntact: () => bytes() === copied };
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
      const sized = form !== 'sync' || !isUtf8(options);
      if (options.encoding === 'buffer') unsupported("the encoding 'buffer' of fs.readFile");
      const chunk = form === 'sync' ? 8 * 1024 : 64 * 1024;
      const operation = using(file, { flag: options.flag, signal: options.signal }, 'r', (target) => [
        { call: 'readAll', ...target, sized, chunk },
      ]);
      return { ...operation, finish: (data: Bytes) => decoded(realm, data, options.encoding) };
    },
    writeFile: writer('w'),
    appendFile: writer('a'),
    truncate(form, file, wanted) {
      const length = lengthOf(wanted);
      return using(form === 'promise' ? spelledPath(file) : file, {}, 'r+', (target) => [
        { call: 'ftruncate', ...target, length },
      ]);
    },
    copyFile(form, source, target, mode) {
      const flags = copyModeOf(mode) & CONSTANTS.COPYFILE_EXCL ? FLAGS.O_EXCL : 0;
      if (carried.has(absolutePath(realm, source))) {
        const data = decoded(realm, carried.content(absolutePath(realm, source)));
        return writer(flags ? 'wx' : 'w')(form, spelledPath(target), data, {});
      }
      const [from, to] = [source, target]
        .map((file) => absolutePath(realm, file))
        .map((path) => ({ path, fd: descriptors.take(path), flags: FLAGS.O_RDONLY }));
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
