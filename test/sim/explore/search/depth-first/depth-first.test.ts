import { afterEach, expect, test, vi } from 'vitest';
import { always } from '../../../../../sim/api.ts';
import { describeProgress } from '../../../../../sim/cli/support/progress.ts';
import { disk } from '../../../../../sim/devices/disk/disk.ts';
import { printReport } from '../../../../../sim/report/print-report.ts';
import { assertHolds } from '../../../../../sim/vitest.ts';
import { modelOf, search } from '../../../actors/process/harness.ts';
import { configured, seenBy } from './programs.ts';

afterEach(() => vi.restoreAllMocks());

const programOf = (...bodies) => ({
  source: bodies.map((body, at) => `export const p${at} = async ({ store }) => ${body};`).join('\n'),
  processes: Object.fromEntries(bodies.map((_, at) => [`p${at}`, `p${at}`])),
});

/** The ways in which the program can end, with footprints and without. */
async function ends(program, params = {}) {
  const configuration = await configured({ ...program, params });
  return [(await seenBy(configuration, 'auto')).signals, (await seenBy(configuration, 'none')).signals];
}

const LISTING = programOf("fs.readdir('/d')", "fs.unlink('/d/b')");
const [A, B] = ["fs.access('/d/a')", "fs.access('/d/b')"];
const each = (rest) => programOf(`[await Promise.all([${A}, ${B}].map(${rest})), list]`);

test.each([
  ['a listing', LISTING],
  ['a hard link', programOf("fs.truncate('/d/a')", "(await fs.stat('/d/hard')).size")],
  ['a renamed parent', programOf("fs.access('/to-s/c').catch(code)", "fs.rename('/d/s', '/d/t')")],
  ['a range', programOf("(await store.range('k')).length", "store.put('k2', '')")],
  ['the first rejection', programOf("Promise.all([fs.access('/x'), fs.access('/y')]).catch((error) => error.path)")],
  ['a race', programOf("Promise.race([fs.realpath('/d/a'), fs.realpath('/d/b')])")],
  ['a variable', each('async (call) => { await call; return ++shared; }')],
  ['a getter', each('async (call) => (await call) ?? watched.next')],
  ['a function of the file', each('async (call) => counted(await call)')],
  ['a method with a harmless name', each('async (call) => slicer.slice(await call)')],
  ['a bound function', each('(call) => call.then(list.push.bind(list))')],
  ['unsynced entries', programOf("Promise.all([fs.mkdir('/d/x'), fs.mkdir('/d/y')])"), { powerLosses: 1 }],
  [
    'a kill amid calls that are waited for together',
    programOf("[await Promise.all([store.delete('k1'), store.put('k2', '')]), await store.get('k1')]"),
    { kills: 1 },
  ],
  [
    'the time of a file',
    programOf("[await fs.mkdir('/x'), (await fs.stat('/x')).mtimeMs]", "fs.rmdir('/tmp/x').catch(code)"),
    { stallMs: 9 },
  ],
])('the orders that show in %s are all searched', async (_, program, params = {}) => {
  const [reduced, full] = await ends(program, params);
  expect(full.length).toBeGreaterThan(1);
  expect(reduced).toEqual(full);
});

test('a wrong footprint is caught by comparing with the full search, and a missing one is safe', async () => {
  const { footprint } = disk;
  const spy = vi.spyOn(disk, 'footprint');
  spy.mockImplementation((...given) => ({ ...footprint(...given), updates: [] }));
  const [reduced, full] = await ends(LISTING);
  expect(reduced.length).toBeLessThan(full.length);
  spy.mockImplementation(() => undefined as never);
  expect((await ends(LISTING))[0]).toEqual(full);
});

test('steps that share nothing make one run, also where their answers run harmless code', async () => {
  const save = (name) => `Promise.all([1, 2, 3, 4].map(async (n) => String(await fs.mkdir('/${name}' + n))))`;
  const { source, processes } = programOf(save('a'), save('b'), save('c'));
  const report = await search(modelOf(`import fs from 'node:fs/promises';\n${source}`, { processes }));
  expect(report).toMatchObject({ verdict: 'holds', reduction: { applied: 'partial-order' } });
  expect(report.transitions).toBe((report.states as number) - 1);
});

test.each([
  'fs.open(path)',
  'fs.mkdir("/tmp", { recursive: true }).then(String)',
  'fs.access("/tmp")',
  '(async () => parse((await fs.readFile(path)).toString().trim()))()',
])('the answers to %s are heard in one order, beside new files', async (call) => {
  const source = `import fs from 'node:fs/promises';
    function parse(text) { if (text.includes('?')) throw new Error(text); return text.split(','); }
    export const main = async () =>
      void await Promise.all(['/tmp/a', '/tmp/b', '/tmp/c'].flatMap((made, _, __, path = '/dev/null') => [${call}, fs.mkdir(made)]));`;
  const { verdict, states } = await search(modelOf(source));
  expect([verdict, (states as number) < 30]).toEqual(['holds', true]);
});

test('a kill is tried among the steps of its own process, and not among those of the others', async () => {
  const source = "export const main = async ({ store, id }) => [await store.put(id, ''), await store.put(id, id)];";
  const processes = Object.fromEntries([...'abcdefgh'].map((id) => [id, 'main']));
  const { verdict, states } = await search(modelOf(source, { processes }), { kills: 1 });
  expect([verdict, (states as number) < 500]).toEqual(['holds', true]);
});

const COUNTER = `export async function add({ store }) {
  const count = Number(String((await store.get('n')) ?? 0));
  await store.put('n', String(count + 1));
}
export const verify = async ({ store }) => String(await store.get('n')) === '2';
`;
const counter = (rest = {}) => modelOf(COUNTER, { processes: { a: 'add', b: 'add' }, verify: 'verify', ...rest });

test.each(['auto', 'none'])('a lost update needs one preemption, under the reduction %s', async (reduction) => {
  const model = counter();
  const none = await search(model, {}, { reduction, maxPreemptions: 0, probe: true });
  expect(none).toMatchObject({ verdict: 'not-found', preemptions: 0 });
  expect(none.properties.map(({ verdict }) => verdict)).not.toContain('holds');
  expect(printReport(none, model)).toContain('no run with up to 0 preemptions fails');
  const { verdict, counterexample } = await search(model, {}, { reduction, maxPreemptions: 1, shrink: false });
  expect([verdict, counterexample?.steps?.filter((step) => step.with?.late)]).toEqual(['violated', []]);
  await assertHolds(model, { maxPreemptions: 0 });
});

test('a bound that leaves nothing out gives holds, and a fault costs no preemption', async () => {
  expect((await search(counter({ verify: undefined }), {}, { maxPreemptions: 9 })).verdict).toBe('holds');
  expect((await search(counter(), { kills: 1 }, { maxPreemptions: 0 })).verdict).toBe('violated');
});

test('a bound that cannot be kept is refused', async () => {
  await expect(search(counter(), {}, { maxPreemptions: -1 })).rejects.toThrow('must be a whole number');
  await expect(search(counter(), {}, { maxPreemptions: 1, maxDepth: 9 })).rejects.toThrow('not by both');
});

test.each([{ reduction: 'auto' }, { reduction: 'none' }, { maxPreemptions: 3 }])(
  'a search with %o that is cut short says how far it is complete',
  async (options) => {
    const source = `export async function main({ store, id }) {\n for (let n = 0; n < 9; n++) await store.put(String(await store.get('k')), id + n).then(() => store.put('k', id + n));\n}`;
    const model = modelOf(source, { processes: { a: 'main', b: 'main' } });
    const report = await search(model, {}, { ...options, maxStates: 250 });
    expect(report).toMatchObject({ verdict: 'inconclusive', preemptions: 0, busiestLine: 'app.mjs:2' });
    expect(printReport(report, model)).toMatch(/complete up to 0 preemptions[\s\S]*app.mjs:2/);
  },
);

test('the progress line says that too', () => {
  const figures = { states: 1, statesPerSecond: 1, depth: 1, queue: 1, memoryBytes: 1, preemptions: 2 };
  expect(describeProgress({ phase: 'search', ...figures })).toContain('complete up to 2 preemptions');
});

test('a property of states rules footprints out, and the report says so', async () => {
  const apart = always(
    'apart',
    (state) => !(state.actor('a').value === 'running' && state.actor('b').value === 'returned'),
  );
  const source = "export const main = ({ store, id }) => store.put(id, '');";
  const report = await search(modelOf(source, { processes: { a: 'main', b: 'main' }, properties: [apart] }));
  expect(report).toMatchObject({ verdict: 'violated', reduction: { applied: 'none' } });
});

const verifying = (body) =>
  modelOf(`export const main = () => {};\nexport async function verify({ store }) { ${body} }`, { verify: 'verify' });

test.each([
  ['in flight together', "return (await Promise.all([store.put('k', ''), store.get('k')]))[1] !== undefined;"],
  [
    'of which the change is asked for last',
    "return (await Promise.all([store.get('k'), store.get('other').then(() => store.put('k', ''))]))[0] === undefined;",
  ],
  [
    'of which the change follows a Promise.all',
    `const write = async () => { await Promise.all([store.get('a'), store.get('b')]); await store.put('k', ''); };
     return (await Promise.all([store.get('k'), write()]))[0] === undefined;`,
  ],
])('conflicting calls in verify race: those %s', async (_, body) => {
  for (const reduction of ['auto', 'none'])
    expect((await search(verifying(body), {}, { reduction })).verdict).toBe('violated');
});

test('reads in verify that a change has waited for are made in one order', async () => {
  const reads = 'Promise.all([...keys].map(async (key) => list.push(await store.get(key), await store.get(key))))';
  const body = `const list = []; await Promise.all(['abc', 'def'].map((keys) => ${reads})); await store.put('a', '');`;
  const { verdict, states, transitions } = await search(verifying(body), {}, { reduction: 'none', probe: true });
  expect([verdict, transitions]).toEqual(['holds', (states as number) - 1]);
});
