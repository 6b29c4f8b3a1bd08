import type { Bytes } from '../../../../devices/device.ts';
import type { Stat } from '../../../../devices/disk/calls.ts';
import {
  encoded,
  integerOf,
  modeOf,
  type Options,
  optionsOf,
  positionOf,
  spanOf,
  timeOf,
  viewOf,
} from './arguments.ts';
import type { Files, Operation, Operations } from './operation.ts';

const DEFAULT_READ = 16_384;

const overlap = (first: Buffer, second: Buffer): boolean =>
  first.buffer === second.buffer &&
  Math.max(first.byteOffset, second.byteOffset) <
    Math.min(first.byteOffset + first.length, second.byteOffset + second.length);

/** The functions whose first argument is a descriptor. */
export function handleOperations({ realm, descriptors, Stats }: Files): Operations {
  /** Node fills these at any time, and Weft only as it answers. */
  const beingFilled = new Set<Buffer>();

  function reading(fd: unknown, spans: Buffer[], position: number | undefined): Operation {
    const length = spans.reduce((sum, span) => sum + span.length, 0);
    const read = { call: 'read', ...descriptors.of(fd), length, position } as const;
    if (spans.some((span) => [...beingFilled].some((other) => overlap(span, other)))) {
      realm.loop.refuse('reads into a buffer that another read is still filling');
    }
    for (const span of spans) beingFilled.add(span);
    return {
      settle(): void {
        for (const span of spans) beingFilled.delete(span);
      },
      // For no bytes, Node makes no system call.
      request: length > 0 ? read : { call: 'sequence', calls: [] },
      finish: (data: Bytes = '') =>
        spans.reduce((at, span) => at + span.write(data.slice(at, at + span.length), 'latin1'), 0),
    };
  }
  function writing(fd: unknown, bytes: () => Bytes, position: number | undefined): Operation {
    const data = bytes();
    return { request: { call: 'write', ...descriptors.of(fd), data, position }, isIntact: () => bytes() === data };
  }
  const fsync = (_: unknown, fd: unknown): Operation => ({ request: { call: 'fsync', ...descriptors.of(fd) } });

  return {
    close: (_, fd) => ({
      request: { call: 'close', ...descriptors.of(fd) },
      settle: () => descriptors.free(fd as number),
    }),
    read(_, fd, first, ...rest) {
      const isBuffer = ArrayBuffer.isView(first);
      const buffer = isBuffer ? first : ((first as { buffer?: unknown })?.buffer ?? realm.Buffer.alloc(DEFAULT_READ));
      const { span, position } = spanOf(realm, buffer, isBuffer ? rest : [first]);
      return { ...reading(fd, [span], position), echo: { count: 'bytesRead', name: 'buffer', buffer } };
    },
    readv(_, fd, buffers, position) {
      const spans = (buffers as unknown[]).map((buffer) => viewOf(realm, buffer));
      return {
        ...reading(fd, spans, positionOf(position)),
        echo: { count: 'bytesRead', name: 'buffers', buffer: buffers },
      };
    },
    write(_, fd, buffer, ...rest) {
      const echo = { count: 'bytesWritten', name: 'buffer', buffer };
      if (typeof buffer === 'string') {
        return {
          ...writing(fd, () => encoded(realm, buffer, rest[1] as Options['encoding']), positionOf(rest[0])),
          echo,
        };
      }
      const { span, position } = spanOf(realm, buffer, rest);
      return { ...writing(fd, () => span.toString('latin1'), position), echo };
    },
    writev(_, fd, buffers, position) {
      const data = (): Bytes =>
        (buffers as unknown[]).map((buffer) => viewOf(realm, buffer).toString('latin1')).join('');
      return {
        ...writing(fd, data, positionOf(position)),
        echo: { count: 'bytesWritten', name: 'buffers', buffer: buffers },
      };
    },
    fsync,
    fdatasync: fsync,
    ftruncate: (_, fd, length = 0) => ({
      request: { call: 'ftruncate', ...descriptors.of(fd), length: integerOf('len', Math.max(length as number, 0)) },
    }),
    fstat: (_, fd, options) => ({
      request: { call: 'fstat', ...descriptors.of(fd) },
      finish: (stat: Stat) => new Stats(stat, optionsOf(options).bigint),
    }),
    futimes: (_, fd, _atime, mtime) => ({ request: { call: 'futime', ...descriptors.of(fd), mtime: timeOf(mtime) } }),
    fchmod: (_, fd, mode) => ({
      request: { call: 'fchmod', ...descriptors.of(fd), mode: integerOf('mode', modeOf(mode)) },
    }),
    fchown: (_, fd) => ({ request: { call: 'fchown', ...descriptors.of(fd) } }),
  };
}
