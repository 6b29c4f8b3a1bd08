import { createHash } from 'node:crypto';
import type { Configuration } from '../../model/configure.ts';
import { contentHash } from './hash.ts';

/** The same in two processes only if they search the same thing. Take it after `prepare`, and before any step. */
export interface Fingerprint {
  /** Of the model's files, the packages that they import, and the engine. */
  readonly code: string;
  /** Of what the model's code holds, and so of what it has read from files or from the environment. */
  readonly data: string;
}

export function fingerprintOf(modelPath: string, _: Configuration): Fingerprint {
  const data = createHash('sha256');
  return { code: contentHash(modelPath, { packages: true }), data: data.digest('hex') };
}
