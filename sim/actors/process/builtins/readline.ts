// `node:readline` and `node:readline/promises`, for input that is not a terminal. As in Node, an interface reads from the
// moment that it is made, so a line that comes before anyone listens is lost.
import type { StringDecoder } from 'node:string_decoder';
import type { Exports } from '../runtime/bundle.ts';
import { SimulatedPromise } from '../runtime/promise.ts';
import { type Callable, invalidType, nodeError, PROMISIFY } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { checkOptions, complete, shapeFrom, unsupported } from '../runtime/support.ts';
import { EventEmitter } from './events/emitter.ts';
import { eventIterator, onAbort } from './events/module.ts';

type Input = NodeJS.ReadableStream;
type Output = NodeJS.WritableStream & { isTTY?: boolean };

interface Options {
  input: Input;
  output?: Output;
  terminal?: boolean;
  prompt?: string;
  crlfDelay?: number;
  signal?: AbortSignal;
}

/** Those that are not in `Options` matter only on a terminal. */
const OPTIONS = `input output terminal prompt crlfDelay signal completer history historySize removeHistoryDuplicates
  escapeCodeTimeout tabSize`.split(/\s+/);
const MIN_CRLF_DELAY = 100;
/** How many lines wait for a `for await` before the input is paused. */
const MAX_WAITING = 1024;

const Emitter = EventEmitter as unknown as new () => NodeJS.EventEmitter;

class LineReader extends Emitter {
  readonly input: Input;
  readonly output: Output | undefined;
  readonly crlfDelay: number;
  readonly terminal = false;
  line = '';
  paused: boolean | undefined;
  closed: boolean | undefined;
  readonly #decoder: StringDecoder;
  #prompt: string;
  #unfinished = '';
  /** When a chunk ended in `\r`, which may be the first half of `\r\n`. */
  #returnAt: number | undefined;
  #question: { readonly answer: Callable; readonly oldPrompt: string } | undefined;
  #lines: AsyncIterator<unknown> | undefined;

  constructor(first: Input | Options, second?: Output, _completer?: unknown, isTerminal?: boolean) {
    super();
    const options =
      'input' in first && first.input ? first : { input: first as Input, output: second, terminal: isTerminal };
    checkOptions('readline.createInterface', options, OPTIONS);
    const { input, output, terminal = output?.isTTY, prompt = '> ', crlfDelay = 0, signal } = options as Options;
    if (terminal) unsupported('readline on a terminal');
    this.input = input;
    this.output = output;
    this.crlfDelay = Math.max(MIN_CRLF_DELAY, crlfDelay || 0);
    this.#prompt = prompt;
    this.#decoder = new (running().require<{ StringDecoder: typeof StringDecoder }>('string_decoder').StringDecoder)(
      'utf8',
    );
    this.#listen();
    if (signal?.aborted) running().loop.nextTick(() => this.close());
    else if (signal)
      this.once(
        'close',
        onAbort(signal, () => this.close()),
      );
    input.resume();
  }

  #listen(): void {
    const listeners = Object.entries({
      error: (error: unknown) => this.emit('error', error),
      data: (chunk: Buffer) => this.#take(chunk),
      end: () => {
        if (this.#unfinished) this.emit('line', this.#unfinished);
        this.close();
      },
    });
    for (const [name, listener] of listeners) this.input.on(name, listener);
    this.once('close', () => {
      for (const [name, listener] of listeners) this.input.removeListener(name, listener);
    });
  }

  /** The clock is left unread if it cannot matter, as a reading makes the search larger. */
  #now(): number {
    return this.crlfDelay === Infinity ? 0 : running().port.now();
  }

  #take(chunk: Buffer | string | undefined): void {
    if (chunk === undefined) return;
    let text = this.#decoder.write(chunk);
    if (this.#returnAt !== undefined && text.startsWith('\n') && this.#now() - this.#returnAt <= this.crlfDelay)
      text = text.slice(1);
    this.#returnAt = text.endsWith('\r') ? this.#now() : undefined;
    const lines = text.split(/\r\n|\n|\r/);
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() as string;
    for (const line of lines) {
      const question = this.#question;
      this.#question = undefined;
      this.#prompt = question?.oldPrompt ?? this.#prompt;
      if (question) question.answer(line);
      else this.emit('line', line);
    }
  }

  static ask(reader: LineReader, query: string, options: unknown, answer: Callable): void {
    checkOptions('readline.question', options, []);
    if (reader.closed) throw nodeError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
    if (!reader.#question) {
      reader.#question = { answer, oldPrompt: reader.#prompt };
      reader.#prompt = query;
    }
    reader.prompt();
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  getPrompt(): string {
    return this.#prompt;
  }

  prompt(): void {
    this.resume();
    if (typeof this.#prompt !== 'string') throw invalidType('stringToWrite', 'of type string', this.#prompt);
    this.output?.write(this.#prompt);
  }

  write(data: Buffer | string): void {
    this.resume();
    this.#take(data);
  }

  pause(): this | undefined {
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume(): this | undefined {
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    this.emit('close');
  }

  [Symbol.asyncIterator](): AsyncIterator<unknown> {
    this.#lines ??= eventIterator(this, 'line', { close: ['close'], highWaterMark: MAX_WAITING }, (line) => line);
    return this.#lines;
  }
}

complete('readline.Interface', LineReader.prototype, shapeFrom('clearLine() getCursorPos() columns history'));

class PromisesInterface extends LineReader {
  question(query: string, options?: unknown): Promise<unknown> {
    return new SimulatedPromise((resolve) => LineReader.ask(this, query, options, resolve));
  }
}

class Interface extends LineReader {
  question(query: string, options: unknown, given?: unknown): void {
    const callback = typeof options === 'function' ? options : given;
    if (typeof callback === 'function') LineReader.ask(this, query, options, callback as Callable);
  }
}

Object.assign(Interface.prototype.question, { [PROMISIFY]: PromisesInterface.prototype.question });

const moduleOf = (Class: typeof LineReader): Exports => ({
  Interface: Class,
  createInterface: (...values: ConstructorParameters<typeof LineReader>) => new Class(...values),
});

export const readline = (): Exports => ({ ...moduleOf(Interface), promises: moduleOf(PromisesInterface) });
