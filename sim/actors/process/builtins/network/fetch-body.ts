// The body of a `Request` or a `Response`, which may still be arriving.
import type { Bytes } from '../../../../devices/device.ts';
import { SimulatedPromise } from '../../runtime/promise.ts';
import { complete, shapeFrom, unsupported } from '../../runtime/support.ts';
import type { Headers } from './headers.ts';
import { arrayOf, bytesOf } from './wire.ts';

const OF_STREAM = shapeFrom('pipeTo() pipeThrough() tee() values()');

/** The chunks so far. A body and its clones share one. */
export class Source {
  readonly chunks: Bytes[] = [];
  /** Gives up the connection. */
  cancel: () => void = () => {};
  isComplete = false;
  isAborted = false;
  failure: { readonly reason: unknown } | undefined;
  #waiting: (() => void)[] = [];

  add(data: Bytes, isLast: boolean): this {
    if (data) this.chunks.push(data);
    this.isComplete = isLast;
    this.#wake();
    return this;
  }

  fail(reason: unknown): void {
    this.failure ??= { reason };
    this.#wake();
  }

  /** Resolves once `isEnough`, or once all has come. */
  until(isEnough: () => boolean): Promise<void> {
    return new SimulatedPromise((resolve, reject) => {
      const look = (): void => {
        if (this.failure) reject(this.failure.reason);
        else if (this.isComplete || isEnough()) resolve();
        else this.#waiting.push(look);
      };
      look();
    });
  }

  #wake(): void {
    for (const look of this.#waiting.splice(0)) look();
  }
}

/** Also sets the `content-type` that goes with what is given, unless there is one. */
export function sourceOf(given: unknown, headers: Headers): Source | null {
  if (given === undefined || given === null) return null;
  if (Symbol.asyncIterator in Object(given)) unsupported('a stream as a body');
  const isBinary = given instanceof ArrayBuffer || ArrayBuffer.isView(given);
  const type = given instanceof URLSearchParams ? 'application/x-www-form-urlencoded' : 'text/plain';
  if (!isBinary && !headers.has('content-type')) headers.set('content-type', `${type};charset=UTF-8`);
  return new Source().add(bytesOf(isBinary ? given : String(given)), true);
}

export abstract class Body {
  _source: Source | null = null;
  _isUsed = false;
  #isLocked = false;
  #stream: object | undefined;
  #chunksRead = 0;

  get bodyUsed(): boolean {
    return this._isUsed;
  }

  /** Of a `ReadableStream`, it has what reads it chunk by chunk. */
  get body(): object | null {
    const source = this._source;
    this.#stream ??= source ? this.#streamOf(source) : undefined;
    return this.#stream ?? null;
  }

  bytes(): Promise<Uint8Array<ArrayBuffer>> {
    const source = this._source ?? new Source().add('', true);
    if (this._isUsed || this.#isLocked)
      return SimulatedPromise.reject(new TypeError('Body is unusable: Body has already been read'));
    // Only a reading that was under way gets the signal's own reason.
    if (source.isAborted) return SimulatedPromise.reject(new DOMException('The operation was aborted.', 'AbortError'));
    this._isUsed = this._source !== null;
    return source.until(() => false).then(() => arrayOf(source.chunks.join('')));
  }

  arrayBuffer(): Promise<ArrayBuffer> {
    return this.bytes().then(({ buffer }) => buffer);
  }

  text(): Promise<string> {
    return this.bytes().then((bytes) => new TextDecoder().decode(bytes));
  }

  json(): Promise<unknown> {
    return this.text().then(JSON.parse);
  }

  #streamOf(source: Source): object {
    const cancel = (): Promise<void> => {
      this._isUsed = true;
      this.#chunksRead = Infinity;
      source.cancel();
      return SimulatedPromise.resolve();
    };
    const read = (): Promise<{ value?: Uint8Array; done: boolean }> => {
      const at = this.#chunksRead++;
      this._isUsed = true;
      return source
        .until(() => at < source.chunks.length || at === Infinity)
        .then(() =>
          at < source.chunks.length
            ? { value: arrayOf(source.chunks[at]), done: false }
            : { value: undefined, done: true },
        );
    };
    const getReader = (options?: { mode?: string }): object => {
      if (options?.mode) unsupported('the option mode of body.getReader');
      if (this.#isLocked)
        throw Object.assign(new TypeError('Invalid state: ReadableStream is locked'), { code: 'ERR_INVALID_STATE' });
      this.#isLocked = true;
      const releaseLock = (): void => {
        this.#isLocked = false;
      };
      return complete('reader', { read, cancel, releaseLock }, shapeFrom('closed'));
    };
    const iterate = (): object => ({ ...getReader(), next: read, return: () => cancel().then(() => ({ done: true })) });
    const stream = { getReader, cancel, [Symbol.asyncIterator]: iterate };
    return complete('body', Object.defineProperty(stream, 'locked', { get: () => this.#isLocked }), OF_STREAM);
  }
}

complete('body', Body.prototype, shapeFrom('blob() formData()'));
