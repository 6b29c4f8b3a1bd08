// What a page has of `node:crypto`, whose own hashes are asynchronous.
import { hmac } from '@noble/hashes/hmac';
import { md5, ripemd160, sha1 } from '@noble/hashes/legacy';
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2';
import type { CHash } from '@noble/hashes/utils';

const HASHES: Record<string, CHash | undefined> = { md5, ripemd160, sha1, sha224, sha256, sha384, sha512 };

type Data = string | ArrayBufferView;

function algorithmOf(name: string): CHash {
  const algorithm = HASHES[name.toLowerCase().replace('-', '')];
  if (!algorithm) throw new Error(`The viewer has no hash "${name}", only ${Object.keys(HASHES).join(', ')}.`);
  return algorithm;
}

export function hashesOn(Bytes: BufferConstructor): Record<string, unknown> {
  const bytesOf = (data: Data, encoding?: BufferEncoding): Uint8Array =>
    typeof data === 'string'
      ? Bytes.from(data, encoding)
      : new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

  class Hash {
    readonly #state: { update(bytes: Uint8Array): unknown; digest(): Uint8Array };

    constructor(state: { update(bytes: Uint8Array): unknown; digest(): Uint8Array }) {
      this.#state = state;
    }

    update(data: Data, encoding?: BufferEncoding): this {
      this.#state.update(bytesOf(data, encoding));
      return this;
    }

    digest(encoding?: BufferEncoding | 'buffer'): Buffer | string {
      const digest = Bytes.from(this.#state.digest());
      return encoding && encoding !== 'buffer' ? digest.toString(encoding) : digest;
    }
  }

  const createHash = (name: string): Hash => new Hash(algorithmOf(name).create());
  return {
    createHash,
    createHmac: (name: string, key: Data) => new Hash(hmac.create(algorithmOf(name), bytesOf(key))),
    hash: (name: string, data: Data, encoding: BufferEncoding = 'hex') =>
      createHash(name).update(data).digest(encoding),
    timingSafeEqual: (first: Data, second: Data) => Bytes.from(bytesOf(first)).equals(Bytes.from(bytesOf(second))),
  };
}
