import type { Readable, Transform } from 'node:stream';
import type { Exports } from '../runtime/bundle.ts';
import type { Realm } from '../runtime/realm.ts';

/** Enough of `readline` to read a file line by line: the events `line` and `close`, and `for await`. */
export function readline(realm: Realm): Exports {
  function createInterface(options: Readable | { input: Readable }): Transform {
    const input = 'input' in options ? options.input : options;
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    let rest = '';
    const lines: Transform = new (realm.require<{ Transform: typeof Transform }>('stream').Transform)({
      readableObjectMode: true,
      transform(chunk, _, done) {
        // A `\r` at the end may be the first half of `\r\n`.
        const parts = (rest + decoder.decode(chunk, { stream: true })).split(/\r?\n|\r(?!$)/);
        rest = parts.pop() as string;
        for (const line of parts) this.push(line);
        done();
      },
      flush: (done) => done(null, rest === '' ? undefined : rest.replace(/\r$/, '')),
    });
    lines.on('newListener', (name) => {
      if (name === 'line' && lines.listenerCount('line') === 0) lines.on('data', (line) => lines.emit('line', line));
    });
    input.on('error', (error) => lines.destroy(error)).pipe(lines);
    return Object.assign(lines, { close: () => void lines.destroy() });
  }
  return { createInterface };
}
