import type { Hash } from 'node:crypto';
import type { Exports } from '../runtime/bundle.ts';
import { type Callable, pick, type Realm } from '../runtime/realm.ts';
import { bothForms, inBackground } from './borrowed.ts';
import { onOwnQueues } from './crypto-streams.ts';

const SUBTLE = 'encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey';

export function crypto(realm: Realm): Exports {
  const { Buffer, loop, port } = realm;
  const host = realm.code.borrowed.crypto as Exports & { createHash(algorithm: string): Hash };
  const bytesOf = (data: ArrayBufferView | ArrayBuffer): Uint8Array =>
    ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);

  function fill<TData extends ArrayBufferView>(data: TData, offset = 0, size = Infinity): TData {
    const bytes = bytesOf(data).subarray(offset, offset + size);
    for (let index = 0; index < bytes.length; index++) bytes[index] = realm.random() * 256;
    return data;
  }
  const randomBytes = (size: number): Buffer => fill(Buffer.alloc(size));
  const randomInt = (first: number, second?: number): number =>
    Math.floor(second === undefined ? realm.random() * first : first + realm.random() * (second - first));
  function randomUUID(): string {
    const bytes = randomBytes(16);
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }
  const eitherForm =
    (run: Callable): Callable =>
    (...values) =>
      (typeof values.at(-1) === 'function' ? inBackground(realm, run) : run)(...values);

  const digest = (algorithm: string | { name: string }, data: ArrayBufferView | ArrayBuffer): Promise<ArrayBuffer> =>
    new realm.Promise((resolve) => {
      const name = (typeof algorithm === 'string' ? algorithm : algorithm.name).toLowerCase().replace('-', '');
      const { buffer } = Uint8Array.from(host.createHash(name).update(bytesOf(data)).digest());
      port.ask({ call: 'compute' }, () => resolve(buffer));
    });
  const refused = SUBTLE.split(' ').map((name) => [name, () => loop.unsupported(`crypto.subtle.${name}`)]);
  const subtle = { ...Object.fromEntries(refused), digest };
  const webcrypto = { getRandomValues: (data: ArrayBufferView) => fill(data), randomUUID, subtle };

  const makers = Object.entries(pick(host, 'createHash createHmac createCipheriv createDecipheriv')).map(
    ([name, make]) => [
      name,
      (...values: unknown[]) => onOwnQueues(realm, (make as Callable)(...values) as Record<string, Callable>),
    ],
  );

  return {
    ...pick(host, 'hash getHashes timingSafeEqual'),
    ...Object.fromEntries(makers),
    ...bothForms(realm, host, 'pbkdf2 scrypt hkdf'),
    ...webcrypto,
    webcrypto,
    randomBytes: eitherForm(randomBytes),
    pseudoRandomBytes: eitherForm(randomBytes),
    randomInt: eitherForm(randomInt),
    randomFill: inBackground(realm, fill),
    randomFillSync: fill,
  };
}
