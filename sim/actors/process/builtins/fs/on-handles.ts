import type { Bytes } from '../../../../devices/device.ts';
import type { Stat } from '../../../../devices/disk/calls.ts';
import { invalidType } from '../../runtime/realm.ts';
import {
  encoded,
  integerOf,
  lengthOf,
  modeOf,
  type Options,
  ownerOf,
  positionOf,
  spanOf,
  timesOf,
  viewOf,
} from './arguments.ts';
import { type Files, NO_CALL, type Operation, type Operations } from './operation.ts';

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
      changesObjects: true,
      settle(): void {
        for (const span of spans) beingFilled.delete(span);
      },
      // For no bytes, Node makes no system call.
      request: length > 0 ? read : NO_CALL,
      finish: (data: Bytes = '') =>
        spans.reduce((at, span) => at + span.write(data.slice(at, at + span.length), 'latin1'), 0),
    };
  }
  function writing(fd: unknown, bytes: () => Bytes, position: number | undefined): Operation {
    const data = bytes();
    return { request: { call: 'write', ...descriptors.of(fd), data, position }, isIntact: () => bytes() === data };
  }
  function viewsOf(buffers: unknown): Buffer[] {
    if (!Array.isArray(buffers)) throw invalidType('buffers', 'an ArrayBufferView[]', buffers);
    return buffers.map((buffer) => viewOf(realm, buffer));
  }
  const fsync = (_: unknown, fd: unknown): Operation => ({ request: { call: 'fsync', ...descriptors.of(fd) } });

  return {
    close: (_, fd) => ({
      request: { call: 'close', ...descriptors.of(fd) },
      settle: () => descriptors.free(fd as number),
    }),
    read(form, fd, first, ...rest) {
      const isBuffer = ArrayBuffer.isView(first);
      const buffer = isBuffer ? first : ((first as { buffer?: unknown })?.buffer ?? realm.Buffer.alloc(DEFAULT_READ));
      // Outside the promise form, a length that is left out among other arguments is 0, and the position is checked.
      const isStrict = form !== 'promise';
      if (isStrict && rest.length > 1 && (form === 'callback' || typeof rest[0] !== 'object'))
        rest[1] = (rest[1] as number) | 0;
      const { span, position } = spanOf(realm, buffer, isBuffer ? rest : [first]);
      const at = isStrict
        ? integerOf('position', typeof position === 'bigint' ? Number(position) : (position ?? -1), undefined, -1)
        : position;
      return { ...reading(fd, [span], positionOf(at)), echo: { count: 'bytesRead', name: 'buffer', buffer } };
    },
    readv(_, fd, buffers, position) {
      const spans = viewsOf(buffers);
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
      return { ...writing(fd, () => span.toString('latin1'), positionOf(position)), echo };
    },
    writev(_, fd, buffers, position) {
      const views = viewsOf(buffers);
      const data = (): Bytes => views.map((view) => view.toString('latin1')).join('');
      return {
        ...writing(fd, data, positionOf(position)),
        echo: { count: 'bytesWritten', name: 'buffers', buffer: buffers },
      };
    },
    fsync,
    fdatasync: fsync,
    ftruncate: (_, fd, length) => ({
      request: { call: 'ftruncate', ...descriptors.of(fd), length: lengthOf(length) },
    }),
    fstat: (_, fd, options) => ({
      request: { call: 'fstat', ...descriptors.of(fd) },
      finish: (stat: Stat) => new Stats(stat, Object(options).bigint === true),
    }),
    futimes: (_, fd, atime, mtime) => ({
      request: { call: 'futime', ...descriptors.of(fd), ...timesOf(realm, atime, mtime) },
    }),
    fchmod: (_, fd, mode) => ({
      request: { call: 'fchmod', ...descriptors.of(fd), mode: integerOf('mode', modeOf(mode)) },
    }),
    fchown: (_, fd, uid, gid) => ({ request: { call: 'fchown', ...descriptors.of(fd), ...ownerOf(uid, gid) } }),
  };
}
