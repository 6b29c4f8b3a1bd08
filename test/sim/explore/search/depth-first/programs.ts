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
  for (const path of await fs.readdir('/d', { recursive: true })) {
    files.push([path, await fs.readFile('/d/' + path, 'utf8').catch(code)]);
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
      () => `fs.chmod(${path()}, 0o600)`,
      () => `fs.access(${path()})`,
      () => `fs.realpath(${path()})`,
      () => `fs.readdir('${pick(['/d', '/d', '/to-s'])}')`,
      () => `fs.stat(${path()}).then((s) => [s.size, s.nlink, s.ino, s.mode])`,
      () => `fs.stat(${pick([path(), "'/d'"])}).then((s) => s.${pick(['mtimeMs', 'ctimeMs', 'atimeMs'])})`,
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
      () => `${call()}.catch(code).then(() => watched.next)`,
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
    [
      [chain, chain],
      [chain, chain],
    ],
    [[chain], [chain], [chain]],
  ]);
  const body = (parts) => parts.map((make) => `await ${make()}.catch(code)`).join(', ');
  const exports = shape.map(
    (parts, at) => `export const p${at} = async ({ store, signal, choose }) => [${body(parts)}, shared, list];`,
  );
  const params = pick([
    {},
    {},
    {},
    { kills: 1 },
    { powerLosses: 1 },
    { ioErrors: 1 },
    { stallMs: 9 },
    { latencyMs: 5 },
  ]);
  const restart = shape.length === 1 && (params.kills || params.powerLosses) && pick([true, false, false]);
  const processes = Object.fromEntries(shape.map((_, at) => [`p${at}`, { run: `p${at}`, restart: restart === true }]));
  return { source: exports.join('\n'), processes, params: { kills: 0, ...params } };
}

export async function configured({ source, processes, params = {} }) {
  const model = modelOf(PRELUDE + source, { setup: 'seed', verify: 'verify', processes });
  await model.prepare?.();
  return { ...configure(model, { params }), judged: [] };
}

/** Every signal of every run that the search makes. `verify` signals all results, files and records. */
export async function seenBy(configuration, reduction, bounds = {}) {
  const seen = new Set();
  const { inSignals } = Judge.prototype;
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
    Judge.prototype.inSignals = inSignals;
  }
}
