// Small generated programs whose processes get in each other's way, and all that can be seen of their runs.
import { Checker } from '../../../../../sim/check/checker.ts';
import { Limits } from '../../../../../sim/explore/search/space/limits.ts';
import { Judge } from '../../../../../sim/kernel/judge.ts';
import { SeededRandom } from '../../../../../sim/kernel/seeded-random.ts';
import { configure } from '../../../../../sim/model/configure.ts';
import { modelOf } from '../../../actors/process/harness.ts';

const PATHS = ['/d/a', '/d/a', '/d/b', '/d/new', '/d/hard', '/soft', '/d/s/c', '/d/t/c', '/to-s/c'];

export const PRELUDE = `
import fs from 'node:fs/promises';
import sync from 'node:fs';
const code = (error) => error.code;
let shared = 0;
const list = [];
const watched = { get next() { return ++shared; } };
const counted = (value) => [value, ++shared];
const tagged = (value) => [value, shared];
const slicer = { slice: () => list.push('sliced') };
async function opened(path, flags, use) {
  const handle = await fs.open(path, flags);
  try { return await use(handle); } finally { await handle.close(); }
}
export async function seed({ store }) {
  await fs.mkdir('/d/s', { recursive: true });
  for (const path of ['/d/a', '/d/b', '/d/s/c']) await fs.writeFile(path, path);
  await fs.link('/d/a', '/d/hard');
  await fs.symlink('/d/b', '/soft');
  await fs.symlink('/d/s', '/to-s');
  await store.put('k1', 'seed');
}
export async function verify({ results, store, signal }) {
  const files = [];
  for (const path of await fs.readdir('/d', { recursive: true }).catch(() => [])) {
    files.push([path, await fs.readFile('/d/' + path, 'utf8').then((text) => text.replace(/(.)\\1{9,}/gs, (run) => run[0] + run.length), code)]);
  }
  signal('end', JSON.stringify([results, files.sort(), String(await store.range())]));
}
`;

export function generated(seed) {
  const random = new SeededRandom(seed, 0);
  const pick = (items) => items[random.int(0, items.length - 1)];
  // Each program keeps to a few paths and kinds of call, so that its steps often conflict.
  const some = (items, count) => Array.from({ length: count }, () => pick(items));
  const paths = some(PATHS, 3);
  const path = () => `'${pick(paths)}'`;
  const key = () => `'k${random.int(1, 2)}'`;
  let texts = 0;
  const text = () => `'t${++texts}'`;
  const calls = some(
    [
      () => `fs.readFile(${path()}, 'utf8')`,
      () => `fs.writeFile(${path()}, ${text()})`,
      () => `fs.writeFile(${path()}, ${text()}, { flag: 'wx' })`,
      () => `fs.appendFile(${path()}, ${text()}, { flush: true })`,
      () => `fs.truncate(${path()}, 1)`,
      () => `fs.unlink(${path()})`,
      () => `fs.unlink(${path()})`,
      () => `fs.rename(${path()}, ${path()})`,
      () => `fs.rename('/d/s', '/d/t')`,
      () => `fs.link(${path()}, ${path()})`,
      () => `fs.symlink(${path()}, ${path()})`,
      () => `fs.mkdir(${pick(["'/d/t'", path()])})`,
      () => `fs.rmdir('/d/s')`,
      () => `fs.chmod(${path()}, 0o700)`,
      () => `fs.access(${path()})`,
      () => `fs.realpath(${path()})`,
      () => `fs.readdir('${pick(['/d', '/d', '/to-s'])}')`,
      () => `fs.stat(${path()}).then((s) => [s.size, s.nlink, s.ino, s.mode])`,
      () => `fs.stat(${pick([path(), "'/d'"])}).then((s) => s.${pick(['mtimeMs', 'ctimeMs', 'atimeMs'])})`,
      () => `fs.rm('${pick(['/d/s', '/d/s', '/to-s/c'])}', { recursive: true })`,
      () => `fs.mkdir('${pick(['/d/t/c', '/to-s/c/e', '/d/new/e'])}', { recursive: true })`,
      () => `fs.copyFile(${path()}, ${path()})`,
      () => `fs.writeFile(${path()}, '${++texts % 10}'.repeat(5000))`,
      () => `fs.utimes(${path()}, 1, ${++texts})`,
      () => `fs.lstat(${path()}).then((s) => [s.nlink, s.ino, s.isFile()])`,
      () => `fs.readlink('/soft')`,
      () => `fs.access(${path()}, 1)`,
      () => `fs.open(${path()}).then((file) => file.fd > 0)`,
      () => `opened(${path()}, 'r+', (file) => Promise.all([file.write(${text()}), file.truncate(1), file.close()]))`,
      () => `opened(${path()}, 'r+', (file) => file.write(${text()}).then(() => file.sync()))`,
      () => `opened(${path()}, 'r', (file) => file.stat().then((s) => [s.size, s.nlink]))`,
      () => `opened('${pick(['/d', '/d/s'])}', 'r', (folder) => folder.sync())`,
      () => `new Promise((done) => sync.unlink(${path()}, (error) => done(error?.code)))`,
      () => `store.batch([{ type: 'delete', key: ${key()} }, { type: 'put', key: ${key()}, value: ${text()} }])`,
      () => `store.get(${key()})`,
      () => `store.put(${key()}, ${text()})`,
      () => `store.delete(${key()})`,
      () => `store.range(${pick(["'k'", "'k2'", "'a', 'k2'"])})`,
    ],
    4,
  );
  const call = () => pick(calls)();
  const chain = () =>
    pick([
      call,
      () => `${call()}.catch(code)`,
      () => `${call()}.catch(code)`,
      () => `${call()}.catch(code)`,
      () => `(async () => String(await ${call()}.catch(code)))()`,
      () => `${call()}.catch(code).then((value) => [value, shared])`,
      () => `${call()}.catch(code).then((value) => [value, ++shared])`,
      () => `${call()}.catch(code).then(() => ${pick(['watched.next', 'slicer.slice()', 'list.join()'])})`,
      () => `(async () => ${pick(['counted', 'tagged'])}(await ${call()}.catch(code)))()`,
      () => `${call()}.catch(code).then(list.push.bind(list))`,
      () => `(async () => { const value = await ${call()}.catch(code); return [value, list.push(${text()})]; })()`,
      () => `${call()}.catch(code).then(() => ${call()})`,
      () =>
        pick([
          `${call()}.catch(code).then(() => Date.now())`,
          `${call()}.catch(code).then(() => signal('seen', shared))`,
          `${call()}.catch(code).then(() => process.exit())`,
          `${call()}.catch(code).then(() => sync.existsSync(${path()}))`,
          `${call()}.catch(code).then(() => choose([1, 2]))`,
          `new Promise((done) => setImmediate(() => done(++shared)))`,
          `new Promise((done) => setTimeout(() => done(++shared), 5))`,
          `(async () => process.kill(1000, 0))()`,
          `${call()}.catch(code).then(() => sync.renameSync(${path()}, ${path()}))`,
          `${call()}.catch(code).then((value) => value ?? new Promise(() => {}))`,
          `${call()}.catch(code).then(() => idle()).then(() => ${call()})`,
          `${call()}.catch(code).then((value) => send('p0', value))`,
          `Promise.race([receive(), ${call()}])`,
          `(async () => void ${call()})()`,
          `${call()}.finally(() => shared++)`,
        ]),
    ])();
  const group = (size) =>
    `Promise.${pick(['all', 'all', 'all', 'allSettled', 'race', 'any'])}([${some([chain], size).map((make) => make())}])`;
  const nested = () => `Promise.all([${group(2)}.catch(code), ${chain()}])`;
  const [pair, triple] = [() => group(2), () => group(3)];
  const shape = pick([
    [[triple]],
    [[nested]],
    [[pair, chain]],
    [[pair], [chain]],
    [[chain, chain], [chain]],
    [[chain], [chain]],
    [
      [chain, chain],
      [chain, chain],
    ],
    [[chain], [chain], [chain]],
  ]);
  const body = (parts) => parts.map((make) => `await ${make()}.catch(code)`).join(', ');
  const exports = shape.map(
    (parts, at) =>
      `export const p${at} = async ({ store, signal, choose, idle, send, receive }) => [${body(parts)}, shared, list];`,
  );
  const params = pick([
    {},
    {},
    {},
    { kills: 1 },
    { powerLosses: 1 },
    { powerLosses: 1 },
    { kills: 1 },
    { kills: 2 },
    { kills: 1, powerLosses: 1 },
    { ioErrors: 1 },
    { shortWrites: 1 },
    { stallMs: 9 },
    { latencyMs: 5 },
  ]);
  const role = () =>
    pick([{}, {}, {}, {}, {}, { restart: Boolean(params.kills || params.powerLosses) }, { server: true }]);
  const processes = Object.fromEntries(shape.map((_, at) => [`p${at}`, { run: `p${at}`, ...role() }]));
  return { source: exports.join('\n'), processes, params: { kills: 0, ...params } };
}

/** Longer runs of calls that are one step each, and whose answers decide what comes next. Few of them conflict. */
export function generatedLong(seed) {
  const random = new SeededRandom(seed, 1);
  const pick = (items) => items[random.int(0, items.length - 1)];
  const key = () => `'k${random.int(1, 4)}'`;
  const read = () => pick([`store.get(${key()})`, `store.get(${key()})`, `store.range(${key()})`]);
  const call = () => pick([read(), `store.put(${key()}, 'v${random.int(0, 9)}')`, `store.delete(${key()})`]);
  const part = () =>
    pick([
      call,
      call,
      () => `((await ${read()})?.length ? ${call()} : ${call()})`,
      () => `((await ${read()})?.length ? shared++ : ${call()})`,
      () => `Promise.all([${call()}, ${call()}])`,
      () => `Promise.all([${call()}, ${read()}.then((value) => value?.length && ${call()})])`,
      () => `Promise.race([${call()}, ${call()}.then(() => shared++)])`,
      () => `void ${call()}`,
      () => `signal('seen', String(await ${read()}))`,
    ])();
  const lengths = pick([[3, 2], [2, 2, 1], [2, 1, 1], [1, 1, 1, 1], [4]]);
  const body = (length) => Array.from({ length }, () => `String(await ${part()})`).join(', ');
  const exports = lengths.map((length, at) => `export const p${at} = async ({ store, signal }) => [${body(length)}];`);
  const params = { kills: 0, ...pick([{}, {}, { kills: 1 }, { powerLosses: 1 }]) };
  const restart = () => (params.kills > 0 || 'powerLosses' in params) && pick([true, false, false]);
  const processes = Object.fromEntries(lengths.map((_, at) => [`p${at}`, { run: `p${at}`, restart: restart() }]));
  return { source: exports.join('\n'), processes, params };
}

export async function configured({ source, processes, params = {} }) {
  const model = modelOf(PRELUDE + source, { setup: 'seed', verify: 'verify', processes });
  await model.prepare?.();
  return { ...configure(model, { params }), judged: [] };
}

/** Every signal and deadlock of every run that the search makes. `verify` signals all results, files and records. */
export async function seenBy(configuration, reduction, bounds = {}) {
  const seen = new Set();
  const { inSignals, inDeadlocks } = Judge.prototype;
  Judge.prototype.inDeadlocks = function (scene) {
    const { vector } = this.system.stepper;
    const held = vector.slice();
    for (const state of scene.stuck() ?? []) seen.add(`deadlock ${this.system.waiting(state)}`);
    this.system.stepper.load(held);
  };
  Judge.prototype.inSignals = (signals) => {
    for (const { name, value } of signals) seen.add(`${name} ${value}`);
  };
  try {
    const {
      walk,
      stopped,
      reduction: report,
    } = await new Checker(configuration, reduction, new Limits(bounds)).search();
    return { signals: [...seen].sort(), states: walk.states, isComplete: !stopped, notes: report.notes };
  } finally {
    Object.assign(Judge.prototype, { inSignals, inDeadlocks });
  }
}
