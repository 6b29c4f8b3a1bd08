// The random functions of `node:crypto` and of the global `crypto`, on the process's own chance.
import { type Callable, invalidType, nodeError } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { inBackground } from './thread-pool.ts';

type Data = ArrayBufferView | ArrayBuffer;

const MAX_SIZE = 2 ** 31 - 1;
const MAX_RANGE = 2 ** 48 - 1;
const MAX_VALUES = 65_536;

export function bytesOf(data: Data, name: string): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw invalidType(name, 'an instance of ArrayBuffer or ArrayBufferView', data);
}

function within(name: string, value: unknown, least: number, most: number): number {
  if (typeof value !== 'number') throw invalidType(name, 'of type number', value);
  if (value >= least && value <= most) return Math.trunc(value);
  throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. Received ${value}`);
}

/** `offset` and `size` count elements. */
function fill<TData extends Data>(data: TData, offset: unknown = 0, size?: unknown): TData {
  const bytes = bytesOf(data, 'buf');
  const width = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const first = within('offset', offset, 0, bytes.length / width) * width;
  const end =
    size === undefined ? bytes.length : first + within('size', size, 0, (bytes.length - first) / width) * width;
  const { chance } = running();
  for (let index = first; index < end; index++) bytes[index] = chance.token() * 256;
  return data;
}

const randomBytes = (size: unknown): Buffer => fill(running().Buffer.alloc(within('size', size, 0, MAX_SIZE)));

function randomInt(first: number, second?: number): number {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  if (!Number.isSafeInteger(min)) throw invalidType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw invalidType('max', 'a safe integer', max);
  return min + running().chance.below(within('max - min', max - min, 1, MAX_RANGE));
}

function randomUUID(): string {
  const bytes = randomBytes(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function getRandomValues(data: Data): Data {
  if (!ArrayBuffer.isView(data) || [Float32Array, Float64Array, DataView].some((Class) => data instanceof Class)) {
    throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (data.byteLength > MAX_VALUES)
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  return fill(data);
}

const eitherForm =
  (run: Callable): Callable =>
  (...values) =>
    (typeof values.at(-1) === 'function' ? inBackground(run) : run)(...values);

export const WEB_RANDOM = { getRandomValues, randomUUID };

export const RANDOM = {
  ...WEB_RANDOM,
  randomBytes: eitherForm(randomBytes),
  pseudoRandomBytes: eitherForm(randomBytes),
  randomInt: eitherForm(randomInt),
  randomFill: inBackground(fill),
  randomFillSync: fill,
};
