// Generated programs run to their end under the Node that runs the tests, and what they did must be among Weft's runs.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COUNT, SEED } from '../differential.ts';
import { modelOf, newFolder, outcomes, search, written } from '../harness.ts';

const template = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));

/** Source text, in which each `#` is to become a number of its own. Without `races`, Node has one way to run it. */
function grammar(races) {
  return fc.letrec((tie) => {
    const callback = template('() => { log(#); ', tie('block'), ' }');
    const delay = fc.constantFrom('0', '1', '3');
    const racing = [
      template('setTimeout(', callback, ', ', delay, ')', fc.constantFrom('', '', '.unref()', '.unref().ref()'), ';'),
      template(
        '{ let n = 0; const t = setInterval(() => { log(#); if (++n === 2) clearInterval(t); }, ',
        delay,
        '); }',
      ),
      template("fs.stat('.', ", callback, ');'),
      template("fs.readFile('missing', () => fs.writeFile('made', '', ", callback, '));'),
      template('setImmediate(', callback, ').unref();'),
    ];
    const statement = fc.oneof(
      { maxDepth: 2, depthIdentifier: 'code' },
      fc.constant('log(#);'),
      template('process.nextTick(', callback, ');'),
      template('queueMicrotask(', callback, ');'),
      template('setImmediate(', callback, ');'),
      template('setImmediate(', callback, ');'),
      template('clearImmediate(setImmediate(', callback, '));'),
      template("process.once('beforeExit', ", callback, ');'),
      fc.constantFrom(
        "process.prependListener('exit', (code) => log('#:' + code));",
        'setTimeout(() => log(#), 60_000).unref();',
        "Promise.reject(new Error('#'));",
        "{ const p = Promise.reject(new Error('#')); setImmediate(() => p.catch(() => log(#))); }",
        "queueMicrotask(() => { throw new Error('#'); });",
        'setImmediate(() => process.exit());',
      ),
      ...(races ? [...racing, racing[0], racing[2]] : []),
    );
    return { block: fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.join(' ')) };
  }).block;
}

function sourceOf(block, listeners) {
  let number = 0;
  return `import fs from 'node:fs';
    export function main() {
      const all = [];
      const log = (entry) => all.push(entry);
      process.on('exit', () => fs.writeFileSync('log', all.join(' ')));
      for (const name of ${JSON.stringify(listeners)}) process.on(name, (error, origin) => log(name + (error.message ?? '') + (typeof origin === 'string' ? origin : '')));
      setImmediate(() => { ${block.replaceAll('#', () => ++number)} });
    }
    export const verify = () => fs.readFileSync('log', 'utf8');`;
}

function inNode(source) {
  const cwd = newFolder();
  const script = `await (await import(${JSON.stringify(written(source))})).main()`;
  const { status } = spawnSync(process.execPath, ['--no-warnings', '--input-type=module', '-e', script], { cwd });
  return { status, log: () => readFileSync(join(cwd, 'log'), 'utf8') };
}

const listeners = fc.subarray(['unhandledRejection', 'rejectionHandled']).map((some) => ['uncaughtException', ...some]);

function programs(races, isWanted) {
  const samples = fc.sample(fc.tuple(grammar(races), listeners), { seed: SEED, numRuns: COUNT * 10 });
  const wanted = samples.filter(([block]) => block.length > 120 && block.length < 420 && isWanted(block));
  return wanted.slice(0, COUNT / 10).map(([block, names]) => sourceOf(block, names));
}

test('a program with no race has just the run that Node has', async () => {
  const sources = programs(false, (block) => !block.includes('setTimeout'));
  expect(sources.length).toBeGreaterThan(5);
  for (const source of sources)
    expect(await outcomes(source, { verify: 'verify' }), source).toEqual([inNode(source).log()]);
});

test('with timers and calls, the run of Node is among those that search tries', async () => {
  const sources = programs(true, (block) => /setTimeout|setInterval|fs\./.test(block));
  expect(sources.length).toBeGreaterThan(5);
  for (const source of sources)
    expect(await outcomes(source, { verify: 'verify' }), source).toContain(inNode(source).log());
});

test('a timer of any length can come before an immediate that was set with it, as when Node is slow', async () => {
  const block = 'setImmediate(() => log(#)); setTimeout(() => log(#), 20);';
  const slowly = `${block} for (const end = Date.now() + 30; Date.now() < end; );`;
  expect(inNode(sourceOf(slowly, [])).log()).toBe('2 1');
  expect(await outcomes(sourceOf(block, []), { verify: 'verify' })).toEqual(['1 2', '2 1']);
});

const boom = "() => { throw new Error('boom'); }";

test.each([
  'await new Promise((go) => setTimeout(go, 5).unref());',
  "await (await import('node:timers/promises')).setTimeout(5, 1, { ref: false });",
  "await new Promise((go) => process.once('beforeExit', go));",
  "for await (const _ of (await import('node:timers/promises')).setInterval(1)) break;",
  `setTimeout(${boom}, 60_000).unref();`,
  `setTimeout(${boom}, 1);`,
  `clearTimeout(+setTimeout(${boom}, 1));`,
  `clearTimeout(setImmediate(${boom}));`,
  `process.on('uncaughtExceptionMonitor', () => {}); setImmediate(${boom});`,
  `process.on('uncaughtException', ${boom}); setImmediate(${boom});`,
  `process.on('unhandledRejection', ${boom}); Promise.reject(1);`,
  `process.on('exit', ${boom});`,
  `process.on('exit', () => process.nextTick(${boom}));`,
  `process.on('exit', () => setTimeout(${boom}));`,
  `process.on('beforeExit', ${boom}); process.exit();`,
  "process.on('exit', () => { process.exitCode = 2; });",
  "process.exitCode = 2; process.on('exit', () => { process.exitCode = 0; });",
  'process.exitCode = 2; process.exit();',
  "process.exitCode = 'x';",
  `process.on('warning', ${boom}); setTimeout(() => {}, 2 ** 31);`,
])('%s fails just if it does in Node', async (body) => {
  const source = `export async function main() { ${body} }`;
  expect((await search(modelOf(source))).verdict).toBe(inNode(source).status === 0 ? 'holds' : 'violated');
});
