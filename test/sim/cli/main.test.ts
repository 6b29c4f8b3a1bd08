import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { AWKWARD, buildWeft, folderWith, run, start } from './harness.ts';

const main = buildWeft();
const weft = (folder: string, ...args: string[]) => run(process.execPath, [main, ...args], folder);
const awkward = (...args: string[]) => weft(folderWith(), 'check', AWKWARD, ...args);

test('a race is found, told, saved, replayed and exported in a folder with nothing installed', async () => {
  const folder = folderWith();
  expect((await weft(folder, 'init', 'my model')).stdout).toContain("weft check 'my model/race.model.ts'");
  const { status, stdout } = await weft(folder, 'check', 'my model/race.model.ts');
  expect(status).toBe(1);
  expect(stdout).toMatch(/ {2}5\. .*\n\nno-dangling-link is violated at step 5:\n {2}.*blob that was swept\.\n/);
  const saved = 'weft-failures/race-no-dangling-link.json';
  expect(stdout).toContain(`weft view ${saved}`);
  expect(JSON.parse(readFileSync(join(folder, saved), 'utf8'))).toMatchObject({
    format: 2,
    model: '../my model/race.model.ts',
    params: { gc: true },
    expect: { violates: 'no-dangling-link' },
  });
  const replayed = await weft(join(folder, 'my model'), 'replay', `../${saved}`);
  expect(replayed).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('violates no-dangling-link, as expected'),
  });
  expect((await weft(folder, 'export', saved, '--format', 'Mermaid')).stdout).toMatch(/^sequenceDiagram\n/);
  const before = readFileSync(join(folder, saved), 'utf8');
  expect((await weft(folder, 'export', saved, '--format', 'svg', '--out', `./${saved}`)).status).toBe(2);
  expect(readFileSync(join(folder, saved), 'utf8')).toBe(before);
});

test('init overwrites nothing, and writes nothing if one name is taken', async () => {
  const folder = folderWith({ 'race.test.ts': 'mine' });
  expect(await weft(folder, 'init')).toMatchObject({ status: 2, stderr: expect.stringContaining('race.test.ts') });
  expect(readdirSync(folder)).toEqual(['race.test.ts']);
  expect(readFileSync(join(folder, 'race.test.ts'), 'utf8')).toBe('mine');
});

describe('verdicts', () => {
  test('holds, with the reduction, the witnesses and what never fired', async () => {
    const { status, stdout } = await awkward('--reduction', 'none');
    expect(status).toBe(0);
    for (const part of [/two +sometimes +witnessed/, /Searched 3 states/, /Reduction: /, /Never fired: .*unheard/]) {
      expect(stdout).toMatch(part);
    }
    expect(stdout).not.toContain('loading');
  });

  test('a missing witness is inconclusive', async () => {
    expect(await awkward('--set', 'wrapAt=2')).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('no witness'),
    });
  });

  test.each([
    ['max-states', '10'],
    ['max-depth', '2'],
    ['max-time', '0.05'],
    ['max-memory', '1'],
  ])('%s is named as the bound', async (bound, value) => {
    const args = [
      'two-phase',
      '--set',
      'managers=9',
      '--reduction',
      'none',
      '--no-probe',
      `--${bound}`,
      value,
      '--json',
    ];
    const { status, stdout } = await weft(folderWith(), 'check', ...args);
    expect([status, JSON.parse(stdout)]).toMatchObject([3, { verdict: 'inconclusive', bound }]);
  });

  test('a lasso has its loop marked', async () => {
    const { status, stdout } = await awkward('--only', 'negative');
    expect(status).toBe(1);
    expect(stdout).toMatch(/The loop starts here:\n +\d\. \| It counts[\s\S]*Back to step \d, for ever/);
  });

  test('simulate counts witnesses, and shrink shortens what it saved', async () => {
    const folder = folderWith();
    const clean = await weft(folder, 'simulate', AWKWARD, '--runs', '3', '--workers', '1', '--only', 'two');
    expect(clean).toMatchObject({ status: 0, stdout: expect.stringMatching(/witnessed in 3 runs[\s\S]*not-found/) });
    const steps = Array(7).fill({ actor: 'the counter', do: 'count' });
    writeFileSync(join(folder, 'long.json'), JSON.stringify({ model: AWKWARD, params: { failAt: 1 }, steps }));
    const { status, stdout } = await weft(folder, 'shrink', 'long.json', '--out', 'new/short.json', '--json');
    expect([status, JSON.parse(stdout)]).toMatchObject([
      1,
      { verdict: 'violated', shrunkFrom: 7, file: 'new/short.json' },
    ]);
    expect(JSON.parse(readFileSync(join(folder, 'new/short.json'), 'utf8')).steps).toHaveLength(1);
  });
});

test('the preset, the file and --set apply in that order, in any letter case', async () => {
  const folder = folderWith({ 'p.json': '\uFEFF{ // mine\r\n "FailAt": 3, "word": "hops", }' });
  const flags = ['--set', 'WORD=😀', '--params', 'p.json', '--preset', 'LONG', '--json'];
  const { params, counterexample } = JSON.parse((await weft(folder, 'check', AWKWARD, ...flags)).stdout);
  expect(params).toMatchObject({ wrapAt: 5, failAt: 3, word: '😀' });
  expect(counterexample.steps).toHaveLength(3);
});

test("users' text never reaches the terminal raw", async () => {
  const { stdout, stderr } = await awkward('--set', 'failAt=1', '--set', 'word=\x1b[2J\x9b\u202e');
  expect(stdout).toContain('It \\u001b[2J\\u009b\\u202e too far.');
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

test('the heap of a search follows --max-memory', async () => {
  const source = "import v8 from 'node:v8'; throw new Error(String(v8.getHeapStatistics().heap_size_limit >> 20));";
  const { stderr } = await weft(folderWith({ 'heap.mjs': source }), 'check', 'heap.mjs', '--max-memory', '800');
  expect(stderr).toMatch(/: 1[01]\d\d\n/);
});

describe('errors', () => {
  test('an error in the model comes with the steps that reach it, and no stack', async () => {
    const { status, stdout, stderr } = await awkward('--set', 'throwAt=2', '--json');
    expect(status).toBe(2);
    expect(JSON.parse(stdout).steps).toHaveLength(3);
    expect(stderr).toMatch(/awkward.model.ts: .*the counter broke[\s\S]*2\. It counts to 2\n +3\. the counter count/);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test.each([
    [['chek'], 'Did you mean check?'],
    [['check', 'marks', '--max-states', 'many'], 'Expected a whole number'],
    [['simulate', 'marks', '--shard', '0/2'], 'I from 1 to N'],
    [['check', 'marks', '--reduction', 'symetry'], 'Did you mean "symmetry"?'],
    [['check', 'marks', '--max-seconds', '5'], 'Did you mean --max-time?'],
    [['check', 'marks', '--set', 'faults=[drop]'], '--set faults=[drop] (as the shell passed it'],
    [['simulate', 'redis://me:my secret@127.0.0.1:1'], 'redis://me:***@127.0.0.1:1: A model is'],
    [['check', 'two-phaze'], 'Did you mean "two-phase"?'],
    [['check', 'two-phase', '--params', 'p.json'], 'p.json:2:14: managers: '],
    [['check', 'two-phase', '--params', 'p.json', '--out', 'p.json'], 'This is an input'],
  ])('%j is refused in JSON too', async (args, message) => {
    const { status, stdout } = await weft(folderWith({ 'p.json': '{\n "managers": 0 }' }), ...args, '--json');
    expect([status, JSON.parse(stdout)]).toEqual([2, { error: expect.stringContaining(message) }]);
  });

  test.skipIf(process.platform === 'win32').each([
    [0, ['init']],
    [1, ['init']],
    [0, ['check', AWKWARD, '--set', 'failAt=1']],
    [1, ['check', AWKWARD, '--set', 'wrapAt=99', '--set', 'failAt=60', '--out', 'old.json']],
  ])('with room for %d blocks, %j leaves no empty or short file', async (blocks, args) => {
    const folder = folderWith({ 'old.json': 'old' });
    const limited = ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, main, ...args];
    const { stderr } = await run('sh', limited, folder, { JITI_FS_CACHE: 'false' });
    expect(stderr).toContain('Cannot write: file too large');
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.map(({ name }) => name)).toEqual(['old.json']);
    expect(readFileSync(join(folder, 'old.json'), 'utf8')).toBe('old');
  });

  test('a counterexample that cannot be saved is still shown', async () => {
    const { status, stdout, stderr } = await weft(
      folderWith({ 'weft-failures': '' }),
      'check',
      AWKWARD,
      '--set',
      'failAt=1',
    );
    expect([status, stdout, stderr]).toEqual([
      1,
      expect.stringContaining('too far'),
      expect.stringContaining('not saved'),
    ]);
  });
});

describe('interrupts', () => {
  async function underWay(...settings: string[]) {
    const flags = ['wrapAt=1e15', 'announceAt=50', ...settings].flatMap((setting) => ['--set', setting]);
    const child = start(process.execPath, [main, 'check', AWKWARD, '--no-probe', '--json', ...flags], folderWith());
    const ended = Promise.all([once(child, 'close'), text(child.stdout)]);
    await new Promise<void>((done) =>
      child.stderr.on('data', (chunk) => String(chunk).includes('under way') && done()),
    );
    return { child, result: ended.then(([[status], stdout]) => [status, JSON.parse(stdout)]) };
  }

  test('Ctrl-C gives a partial report', async () => {
    const { child, result } = await underWay();
    child.kill('SIGINT');
    expect(await result).toMatchObject([
      3,
      { verdict: 'inconclusive', bound: 'interrupt', states: expect.any(Number) },
    ]);
  });

  test('a further Ctrl-C ends a model that loops', async () => {
    const { child, result } = await underWay('hangAt=50');
    const pressing = setInterval(() => child.kill('SIGINT'), 200);
    expect(await result.finally(() => clearInterval(pressing))).toMatchObject([3, { bound: 'interrupt' }]);
  });

  test('a closed pipe ends quietly, and keeps the exit code', async () => {
    const child = start(process.execPath, [main, 'check', 'two-phase', '--max-states', '5', '--json'], folderWith());
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [3, null]]);
  });
});

describe('replay', () => {
  const count = { actor: 'the counter', do: 'count' };
  const scenario = (rest: object) => ({ model: '../awkward.model.ts', params: { failAt: 1 }, steps: [count], ...rest });
  const folder = folderWith({
    'all/a-good.json': scenario({ expect: { violates: 'low' } }),
    'all/b-<unexpected>.json': scenario({ title: ']]> & ]]> ]]\uffff> \x07' }),
    'all/c-broken.json': '{\n  "model": }',
    'all/d-stuck.json': scenario({ steps: [{ actor: 'the counter', do: 'unheard' }] }),
  });
  cpSync(AWKWARD, join(folder, 'awkward.model.ts'));

  test('gives an entry for each file, whatever is wrong with the others', async () => {
    const { status, stdout } = await weft(
      folder,
      'replay',
      'all',
      'missing.json',
      '--json',
      '--junit',
      'out/junit.xml',
    );
    expect(status).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject([
      { file: 'all/a-good.json', ok: true, violated: ['low'], final: expect.any(Object) },
      { ok: false, violated: ['low'] },
      { ok: false, error: 'all/c-broken.json:2:12: Expected a value.' },
      { ok: false, problem: expect.stringMatching(/unheard[\s\S]*count/) },
      { file: 'missing.json', ok: false, error: expect.stringContaining('no such file') },
    ]);
    const xml = readFileSync(join(folder, 'out/junit.xml'), 'utf8');
    expect(xml).toContain('tests="5" failures="2" errors="2"');
    expect(xml).toContain('b-&lt;unexpected>');
    expect(xml).not.toContain('\x07');
    const cdata = /<!\[CDATA\[(.*?)\]\]>/gs;
    expect(xml.replace(cdata, '')).not.toContain(']]>');
    expect(xml.replace(cdata, '$1')).toContain(']]> & ]]> ]]\ufffd> ');
  });

  test('exits with 1 and tells the steps of a scenario that is not as expected', async () => {
    const { status, stdout } = await weft(folder, 'replay', 'all/a-good.json', 'all/b-<unexpected>.json');
    expect(status).toBe(1);
    expect(stdout).toMatch(/1\. It counts to 1[\s\S]*FAIL[\s\S]*2 scenarios: 1 as expected, 1 not\./);
    expect(existsSync(join(folder, 'weft-failures'))).toBe(false);
  });
});

test('models lists the built-in ones, and describes one', async () => {
  const list = JSON.parse((await weft(folderWith(), 'models', '--json')).stdout);
  expect(list.map(({ name }) => name)).toEqual(expect.arrayContaining(['marks', 'two-phase']));
  const { stdout } = await weft(folderWith(), 'models', AWKWARD);
  expect(stdout).toMatch(/wrapAt +integer \(default 3\)[\s\S]*long +Counts further[\s\S]*negative +eventually, opt-in/);
});
