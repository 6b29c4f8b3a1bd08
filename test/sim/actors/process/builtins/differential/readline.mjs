import readline from 'node:readline';
import promises from 'node:readline/promises';
import { PassThrough } from 'node:stream';

export async function play({ pick, log, attempt, tick }) {
  const input = new PassThrough().on('error', log);
  const controller = new AbortController();
  const output = pick(undefined, { write: (text) => log('output', text) });
  const module = pick(readline, promises);
  const options = {
    input,
    output,
    crlfDelay: pick(Infinity, 60_000),
    prompt: pick(undefined, '$'),
    signal: pick(undefined, controller.signal),
  };
  const lines = module.createInterface(options);
  for (const name of ['close', 'pause', 'resume', 'error']) lines.on(name, (...values) => log(name, ...values));
  const text = () =>
    pick('a', 'b\n', '\r', '\n', 'c\r\nd\re', '\n\n', Buffer.from([0xc3]), Buffer.from([0xa9, 10]), '\uFEFFf');
  const actions = {
    feed: () => void (input.writable && input.write(text())),
    write: () => lines.write(text()),
    listen: () => void lines.on('line', (line) => log('line', line)),
    iterate: async () => {
      for await (const line of lines) if (log('item', line) ?? line === 'd') break;
    },
    question: () => lines.question('?', module === readline ? (answer) => log('answer', answer) : undefined),
    flow: () => lines[pick('pause', 'resume', 'prompt')]() === lines,
    finish: () =>
      void pick(
        () => input.end(),
        () => input.end(),
        () => lines.close(),
        () => controller.abort(),
        () => input.destroy(new Error('cut')),
      )(),
  };
  // What may be done to a closed interface differs between versions of Node.
  for (let step = 0; step < 16 && !lines.closed; step++) {
    const action =
      step === 15 ? 'finish' : pick('feed', 'feed', 'feed', 'feed', 'write', 'listen', 'iterate', 'question', 'flow');
    attempt(action, actions[action]);
    if (pick(true, false)) await tick();
  }
}
