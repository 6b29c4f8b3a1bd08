import { expect, test } from 'vitest';
import { assign, emit, setup } from 'xstate';
import { actor, always, call, check, defineModel, replay, send, simulate, unordered, z } from '../../../../sim/api.ts';
import { defineProgramModel, describeStep, disk, noUncaughtError, program } from '../../../../sim/programs.ts';
import { modelOf, outcomes, search, sentences, written } from './harness.ts';

const counter = (padding = '') => `${padding}import assert from 'node:assert';
import fs from 'fs-extra';
export const seed = () => fs.writeFile('/n', '0');
export async function main() {
  const n = await fs.readFile('/n', 'utf8');
  await fs.outputFile('/n', String(Number(n) + 1));
}
export function verify() {
  assert(fs.readFileSync('/n', 'utf8') === '2', 'an update is lost');
}`;
const counting = { setup: 'seed', processes: { p: 'main', q: 'main' }, verify: 'verify' };

test("a step reads as the call, its answer and the user's own line, and its name outlives an edit", async () => {
  const model = modelOf(counter(), counting);
  const { counterexample } = await search(model);
  const told = sentences(model, counterexample);
  expect(told).toContain('p reads /n: "0" (app.mjs:5)');
  expect(told).toContain('q writes "1" to /n (app.mjs:6, in fs-extra/lib/output-file/index.js:16)');
  expect(told.at(-1)).toBe('verify closes /n (app.mjs:9); it throws: an update is lost (app.mjs:9)');
  expect(counterexample.steps[0]).toEqual({ actor: 'p', do: 'open', with: { path: '/n' } });
  const edited = modelOf(counter('// A new first line.\n\n'), counting);
  expect(await replay(edited, counterexample)).toMatchObject({ ok: true, final: { files: { '/n': '1' } } });
});

test('simulation finds and shrinks the same race', async () => {
  const report = await simulate(modelOf(counter(), counting), { runs: 100, seed: 1 });
  expect(report.counterexample.expect.violates).toBe('verified');
});

test("processes talk over the model's network, with its parameters", async () => {
  const source = `export const main = async ({ receive }) => [await receive(), await receive()];
    export function other({ send, params }) { send('p', params.word); send('p', { type: 'bye' }); }`;
  const definition = { processes: { p: 'main', q: 'other' }, params: z.object({ word: z.string().default('hi') }) };
  const bye = { type: 'bye' };
  expect(await outcomes(source, definition)).toEqual([['hi', bye]]);
  expect(await outcomes(source, { ...definition, network: unordered() }, { word: 'yo' })).toEqual([
    ['yo', bye],
    [bye, 'yo'],
  ]);
});

test('a process, a disk and a machine that calls it make one model', async () => {
  const app = program(
    written(`import fs from 'node:fs';
      export async function main({ receive }) { fs.statSync((await receive()).path); }`),
  );
  const janitor = setup({}).createMachine({
    context: { answers: 0 },
    entry: [
      emit(call('disk', { type: 'syscall', call: 'mkdir', path: '/a' })),
      emit(send('p', { type: 'made', path: '/a' })),
    ],
    on: {
      sweep: { actions: emit(call('disk', { type: 'syscall', call: 'rmdir', path: '/a' })) },
      answer: { actions: assign({ answers: ({ context }) => context.answers + 1 }) },
    },
  });
  const modelWith = (...properties) =>
    defineModel({
      name: 'mixed',
      params: z.object({ sweeps: z.int().default(1) }),
      prepare: app.prepare,
      system: ({ sweeps }) => ({
        actors: {
          janitor: actor(janitor, { choices: { sweep: { budget: 'sweeps' } } }),
          p: app.process('main'),
          disk: disk(),
        },
        budgets: { sweeps },
      }),
      properties,
      describe: describeStep,
    });
  const answered = always('answered', (state) => state.actor('janitor').context.answers > 0);
  expect((await check(modelWith(noUncaughtError, answered), { params: { sweeps: 0 } })).verdict).toBe('holds');
  const { counterexample } = await check(modelWith(noUncaughtError), { only: ['no-uncaught-error'] });
  expect(sentences(modelWith(), counterexample).at(-1)).toMatch(/^p stats \/a: ENOENT \(app.mjs:2\); it throws/);
  // A model that forgets the property does not hold for all that.
  expect((await check(modelWith())).verdict).toBe('violated');
});

test.each([
  [{ processes: { p: 'mian' } }, 'Unknown export "mian". Did you mean "main"?'],
  [{ verify: 'verfy' }, 'Unknown export "verfy"'],
  [{ setup: 'fail' }, 'setup throws: no seed (app.mjs:1)'],
  [{ verfy: 'main' }, 'Unknown field "verfy". Did you mean "verify"?'],
  [{ processes: {} }, 'at least one actor id'],
  [{ processes: { disk: 'main' } }, 'the id "disk" is taken'],
  [{ processes: { p: { run: 'main', restrat: true } } }, 'Did you mean "restart"?'],
  [{ bounds: { calls: -1 } }, 'bounds.calls is -1'],
  [{ code: './app.mjs' }, "new URL('./FILE', import.meta.url)"],
  [{ code: new URL('./none.ts', import.meta.url) }, 'none.ts: No such program file.'],
])('%j is refused', async (definition, message) => {
  const source = "export function main() {} export function fail() { throw new Error('no seed'); }";
  await expect(async () => search(modelOf(source, definition))).rejects.toThrow(message);
});

test.each([
  ["import 'left-out';", /app.mjs:1:8: Could not resolve "left-out"/],
  ['\nexport function main( {', /app.mjs:2:\d+: Unexpected token/],
])('a program that cannot be bundled is refused with its place', async (source, message) => {
  await expect(
    search(defineProgramModel({ name: 'broken', code: written(source), processes: { p: 'main' } })),
  ).rejects.toThrow(message);
});
