import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { contentsOf } from '../../../../../sim/devices/disk/losses.ts';
import { program } from '../../../../../sim/programs.ts';
import { outcomes, written } from '../harness.ts';

const COUNT = Number(process.env.WEFT_SYSTEMS ?? 300);
const seed = Number(process.env.WEFT_SEED ?? 1);

const template = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));

/** Source text, in which each `#` is to become a number of its own. */
function grammar(...macrotasks) {
  return fc.letrec((tie) => {
    const [block, awaiting, value, generator] = ['block', 'awaiting', 'value', 'generator'].map((name) => tie(name));
    const nested = { maxDepth: 3, depthIdentifier: 'code', depthSize: 'large' };
    const many = (statement) => fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.join(' '));
    const list = template('[', value, ', ', value, ']');
    // An async iterator that has no `throw`, and perhaps no `return`.
    const bare = template(
      '({ n: 0, [Symbol.asyncIterator]() { return this; }, next() { return { done: this.n++ > 0 }; }',
      fc.constantFrom('', ', return() { log(#); return { done: true }; }'),
      ' })',
    );
    const statement = fc.oneof(
      nested,
      fc.constant('log(#);'),
      template(
        'try { const g = ',
        tie('plain'),
        '; log(g.next().done); log(g.',
        fc.constantFrom('next', 'return', 'throw'),
        '().done); } catch { log(#); }',
      ),
      template('queueMicrotask(() => { log(#); ', block, ' });'),
      template('process.nextTick(() => { log(#); ', block, ' });'),
      template('Promise.resolve(', value, ').then(() => log(#), () => log(#));'),
      template('(async () => { ', awaiting, ' log(#); })().catch(() => log(#));'),
      ...macrotasks.map((start) => template(start[0], 'log(#); ', block, start[1])),
    );
    const waits = fc.oneof(
      nested,
      fc.constant('await null; log(#);'),
      statement,
      template('try { await ', value, '; log(#); } catch { log(#); }'),
      template(
        'for await (const x of ',
        fc.oneof(generator, list, tie('plain'), bare),
        ') { log(#); ',
        fc.constantFrom('', 'break;'),
        ' }',
      ),
      template(
        '{ const g = ',
        generator,
        '; for (const m of ',
        fc.constantFrom(
          '["next", "next", "next"]',
          '["next", "return", "next"]',
          '["next", "throw", "next"]',
          '["return"]',
        ),
        ') g[m]().then(() => log(#), () => log(#)); }',
      ),
    );
    const yields = fc.oneof(
      nested,
      fc.constant('yield 1; log(#);'),
      template('yield ', value, '; log(#);'),
      template('await ', value, ';'),
      template('yield* ', generator, '; log(#);'),
      template('try { yield* ', fc.oneof(list, tie('plain'), bare), '; } catch { log(#); }'),
      template('try { yield 1; } finally { await null; log(#); }'),
      template('return ', value, ';'),
    );
    return {
      block: many(statement),
      plain: template(
        '(function* () { try { yield* ',
        fc.oneof(nested, list, tie('plain')),
        '; } finally { log(#); } })()',
      ),
      awaiting: many(waits),
      generator: template('(async function* () { ', many(yields), ' })()'),
      value: fc.oneof(
        nested,
        fc.constantFrom(
          '1',
          'undefined',
          'Promise.resolve()',
          'handled(Promise.reject(1))',
          '({ then(go) { log(#); go(); } })',
        ),
        template('handled(new Promise((go) => go(', value, ')))'),
        template('handled((async () => { ', awaiting, ' return ', value, '; })())'),
        template(
          'handled(Promise.resolve(',
          value,
          ').',
          fc.constantFrom('then', 'catch', 'finally'),
          '(() => { log(#); return ',
          value,
          '; }))',
        ),
        template('handled(Promise.', fc.constantFrom('all', 'allSettled', 'race', 'any'), '(', list, '))'),
      ),
    };
  }).block;
}

/** Each block runs beside a chain of microtasks that counts them, from within an immediate. */
function sourceOf(blocks, patience) {
  let number = 0;
  const runs = blocks.map((block) => `(log) => { ${block.replaceAll('#', () => ++number)} }`);
  return `import { writeFileSync } from 'node:fs';
    const handled = (promise) => (promise.catch(() => {}), promise);
    const runs = [${runs.join(',\n')}];
    export async function play(run) {
      const all = [];
      setImmediate(() => {
        let tick = Promise.resolve();
        for (let i = 0; i < 25; i++) tick = tick.then(() => all.push('t' + i));
        run((n) => all.push(n));
      });
      await new Promise((done) => { ${patience} });
      return all.join(' ');
    }
    export const only = ({ params }) => play(runs[params.index]);
    export async function all() {
      const logs = [];
      for (const run of runs) logs.push(await play(run));
      return JSON.stringify(logs);
    }
    export const main = async () => writeFileSync('/log', await all());`;
}

function native(url) {
  const script = `process.stdout.write(await (await import(${JSON.stringify(url)})).all())`;
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8', maxBuffer: 2 ** 26 }),
  );
}

test('generated programs run their microtasks, ticks and immediates in the order of native Node', async () => {
  const blocks = fc.sample(grammar(['setImmediate(() => { ', ' });']), { seed, numRuns: COUNT });
  const url = written(sourceOf(blocks, 'const wait = (n) => setImmediate(n ? () => wait(n - 1) : done); wait(6);'));
  const app = program(url);
  await app.prepare();
  const simulated = JSON.parse(contentsOf(app.setup('main').volume).get('/log'));
  const real = native(url);
  const differing = blocks
    .map((block, at) => ({ block, real: real[at], simulated: simulated[at] }))
    .filter((one) => one.real !== one.simulated);
  expect(differing.sort((a, b) => a.block.length - b.block.length).slice(0, 2)).toEqual([]);
  expect(new Set(real).size).toBeGreaterThan(COUNT / 2);
});

test('with timers, the order of native Node is among those that search tries', async () => {
  const starts = [
    ['setImmediate(() => { ', ' });'],
    ['setTimeout(() => { ', ' });'],
    ['setTimeout(() => { ', ' }, 0);'],
  ];
  const blocks = fc
    .sample(grammar(...starts), { seed, numRuns: 60 })
    .filter((block) => /setTimeout/.test(block) && block.length < 700)
    .slice(0, 8);
  const patience = 'const wait = (n) => setTimeout(n ? () => wait(n - 1) : done, 5); setImmediate(wait, 4);';
  const real = native(written(sourceOf(blocks, patience)));
  expect(blocks.length).toBe(8);
  for (const [index, order] of real.entries()) {
    const definition = { processes: { p: 'only' }, params: z.object({ index: z.int().default(index) }) };
    expect(await outcomes(sourceOf(blocks, patience), definition)).toContain(order);
  }
});
