// `node:crypto`: Node's own hashes, ciphers and key derivation, without the host's chance or queues.
import type { Hash } from 'node:crypto';
import type { Code, Exports } from '../runtime/bundle.ts';
import { caught, SimulatedPromise } from '../runtime/promise.ts';
import { type Callable, pick } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { checkOptions, complete, shapeFrom } from '../runtime/support.ts';
import { bytesOf, RANDOM, WEB_RANDOM } from './crypto-random.ts';
import { onOwnQueues } from './crypto-streams.ts';
import { bothForms, resultOfWork } from './thread-pool.ts';

const SUBTLE = shapeFrom(`encrypt() decrypt() sign() verify() generateKey() deriveKey() deriveBits() importKey()
  exportKey() wrapKey() unwrapKey()`);
const DIGESTS = ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512'];
/** Each with the position of its options. */
const MAKERS = { createHash: 1, createHmac: 2, createCipheriv: 3, createDecipheriv: 3 };

export function crypto({ borrowed }: Code): Exports {
  const host = borrowed.crypto as Record<string, Callable>;

  const digest = (algorithm: string | { name: string }, data: ArrayBufferView | ArrayBuffer): Promise<ArrayBuffer> => {
    try {
      const bytes = bytesOf(data, 'data');
      const name = String(typeof algorithm === 'object' ? algorithm.name : algorithm).toUpperCase();
      if (!DIGESTS.includes(name)) throw new DOMException('Unrecognized algorithm name', 'NotSupportedError');
      const { buffer } = Uint8Array.from((host.createHash(name.replace('-', '')) as Hash).update(bytes).digest());
      return resultOfWork(buffer);
    } catch (error) {
      return new SimulatedPromise((_, reject) => reject(caught(error)));
    }
  };
  const subtle = complete('crypto.subtle', { digest }, SUBTLE);

  const makers = Object.entries(MAKERS)
    .filter(([name]) => name in host)
    .map(([name, position]) => [
      name,
      (...values: unknown[]): Exports => {
        checkOptions(`crypto.${name}`, values[position], ['outputLength', 'authTagLength']);
        return onOwnQueues(running(), host[name](...values) as Record<string, Callable>);
      },
    ]);

  return {
    ...pick(host, 'hash getHashes getCiphers getCipherInfo createSecretKey KeyObject timingSafeEqual'),
    ...Object.fromEntries(makers),
    ...bothForms(host, 'pbkdf2 scrypt hkdf'),
    ...RANDOM,
    subtle,
    webcrypto: { ...WEB_RANDOM, subtle },
  };
}
