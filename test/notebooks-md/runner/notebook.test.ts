import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { markStale, refresh } from '../../../notebooks-md/runner/notebook.ts';

let folder = '';
let path = '';
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'weft-runner-test-'));
  path = join(folder, '7-trial.md');
});
afterEach(() => rmSync(folder, { recursive: true }));

const block = (info, code) => `\`\`\`${info}\n${code}\n\`\`\``;
const SETUP = block('ts setup', `import { figure, quote, table } from '${resolve('notebooks-md/runner/index.ts')}';`);
const write = (...parts) => writeFileSync(path, `${parts.join('\n\n')}\n`);
const read = () => readFileSync(path, 'utf8');
const edit = (from, to) => writeFileSync(path, read().replace(from, to));
const FRESH = { changed: [], staleSlow: [], outdated: [] };
const rerun = () => true;

test('the output of a folded block stands below the fold', async () => {
  write('<details><summary>Code</summary>', block('ts', 'console.log(6 * 7);'), '</details>');
  await refresh(path);
  expect(read()).toContain('</details>\n\n<!-- output -->\n\n```text\n42');
  expect(await refresh(path)).toEqual(FRESH);
});

describe('quick blocks', () => {
  beforeEach(() =>
    write(
      'The answer is {{answer}}, unlike `{{answer}}`.',
      SETUP,
      block('ts', `console.log(6 * 7); quote({ answer: 6000 * 7 }); table([{ name: 'a|b', count: 1234 }]);`),
      block('ts', `figure('dot', 'A dot', '<svg/>');`),
      block('ts manual', 'throw new Error();'),
    ),
  );

  test('fill in text, tables, figures and the prose, and leave no other file', async () => {
    expect((await refresh(path)).changed).toEqual(['figures/dot.svg', '7-trial.md']);
    expect(read()).toContain('The answer is <span data-result="answer">42,000</span>, unlike `{{answer}}`.');
    expect(read()).toContain('```text\n42\n```\n\n| name | count |\n| :- | -: |\n| a\\|b | 1,234 |');
    expect(read()).toContain('![A dot](figures/dot.svg)');
    expect(readdirSync(folder)).toEqual(['7-trial.md', 'figures']);
    expect(await refresh(path)).toEqual(FRESH);
  });

  test.each([
    ['output', '\n42\n', '\n43\n'],
    ['quoted value', '42,000', '43,000'],
    ['code', '6 * 7', '6 * 8'],
  ])('a check finds an edited %s and changes nothing', async (_, from, to) => {
    await refresh(path);
    edit(from, to);
    const edited = read();
    expect((await refresh(path, { check: true })).changed).toEqual(['7-trial.md']);
    expect(read()).toBe(edited);
  });

  test('a check finds a missing figure', async () => {
    await refresh(path);
    rmSync(join(folder, 'figures/dot.svg'));
    expect((await refresh(path, { check: true })).changed).toEqual(['figures/dot.svg']);
    expect(existsSync(join(folder, 'figures/dot.svg'))).toBe(false);
  });

  test('a byte order mark and CRLF make nothing stale', async () => {
    await refresh(path);
    writeFileSync(path, `\uFEFF${read().replaceAll('\n', '\r\n')}`);
    expect(await refresh(path, { check: true })).toEqual(FRESH);
  });
});

test('printed fences and markers stay text', async () => {
  write(block('ts', `console.log('\\x60\\x60\\x60\\n\\n<!-- /output -->');`), 'The end.');
  await refresh(path);
  expect(read()).toContain('````text\n```\n\n<!-- /output -->\n````');
  expect(await refresh(path)).toEqual(FRESH);
});

describe('slow blocks', () => {
  const SLOW = block('ts slow=long', `console.log(2 ** 10); quote({ big: 5 }); figure('dot', 'A dot', '<svg/>');`);
  beforeEach(() => write(SETUP, SLOW, 'It is {{big}}.'));

  test('run only on request, and are then kept', async () => {
    expect(await refresh(path)).toEqual({ ...FRESH, staleSlow: ['long'] });
    await refresh(path, { rerun });
    expect(read()).toContain('`npm run notebooks -- 7 --slow long`');
    edit('>5<', '>6<');
    await refresh(path);
    expect(read()).toContain('It is <span data-result="big">5</span>.');
    expect(await refresh(path, { check: true })).toEqual(FRESH);
  });

  test.each([
    ['code', () => edit('2 ** 10', '2 ** 11')],
    ['setup', () => edit('import {', '0; import {')],
    ['output', () => edit('1024', '1025')],
    ['saved value', () => edit('"big":"5"', '"big":"6"')],
    ['figure', () => writeFileSync(join(folder, 'figures/dot.svg'), '<svg></svg>')],
  ])('go stale when their %s changes, and keep the old output', async (_, change) => {
    await refresh(path, { rerun });
    change();
    expect(await refresh(path)).toEqual({ ...FRESH, staleSlow: ['long'] });
  });

  test('are marked stale once code that they import has changed, at any depth, but not for a comment', async () => {
    const define = (code) => writeFileSync(join(folder, 'inner.ts'), code);
    define('export const size = 5;');
    writeFileSync(join(folder, 'outer.ts'), `export * from './inner.ts';`);
    write(block('ts slow=long', `import { size } from './outer.ts'; console.log(size);`));
    await refresh(path, { rerun });
    define('// In bytes\nexport const size: number = 5;');
    expect(await refresh(path)).toEqual(FRESH);
    define('export const size = 6;');
    expect(await refresh(path)).toEqual({ ...FRESH, changed: ['7-trial.md'], outdated: ['long'] });
    expect(read()).toMatch(/\n5\n.*Stale:/s);
    expect(await refresh(path, { check: true })).toEqual({ ...FRESH, outdated: ['long'] });
    await refresh(path, { rerun });
    expect(read()).not.toContain('Stale:');
  });

  test('are marked without running a block, and stay as marked whatever changes next', async () => {
    const define = (size) => writeFileSync(join(folder, 'size.ts'), `export const size = ${size};`);
    const code = `import { size } from './size.ts'; console.log(size);`;
    define(5);
    write(block('ts', code), block('ts slow=long', code));
    await refresh(path, { rerun });
    const before = read();
    define(6);
    expect(markStale(path)).toEqual({ ...FRESH, changed: ['7-trial.md'], outdated: ['long'] });
    expect(read().replace(/\n\n.*Stale:.*/, '')).toBe(before);
    define(7);
    expect(markStale(path, true)).toEqual({ ...FRESH, outdated: ['long'] });
  });

  test('keep their result when a later block fails, and prose edited meanwhile', async () => {
    write(SETUP, SLOW, 'Old prose.', block('ts', `throw new Error('broken');`));
    await expect(refresh(path, { rerun, onSlowBlock: () => edit('Old', 'New') })).rejects.toThrow('broken');
    expect(read()).toMatch(/1024.*New prose/s);
  });
});

test('shell blocks share a scratch folder with the files written and edited between them', async () => {
  write(
    block('sh scratch', 'mkdir work\ncd work'),
    block('text file=list.txt', 'one\ntwo\nthree'),
    block('sh scratch', 'grep -c 2 list.txt  # exits 1\necho "$PWD" \\\n  took 0.25 s'),
    block('diff file=list.txt', ' one\n-two\n+$& 2'),
    block('sh scratch', 'cat list.txt'),
    block('sh', 'ls package.json'),
  );
  await refresh(path);
  const outputs = [...read().matchAll(/```text\n(.*?)\n```/gs)].map(([, text]) => text);
  expect(outputs).toEqual(['0\n./work took … s', 'one\n$& 2\nthree', 'package.json']);
});

test.each([
  [block('sh', 'true\nfalse\ntrue'), '7-trial.md:1: "false" exited with 1'],
  [block('sh', 'true # exits 1'), 'exited with 0'],
  [block('ts', `throw new Error('broken');`), '7-trial.md:1: broken'],
  [block('ts slwo=x', ''), 'Did you mean "slow"?'],
  [block('ts slow', ''), 'write slow=NAME'],
  [block('text file=../out.txt', 'x'), 'outside the scratch folder'],
  [`${block('text file=a', 'x\nx')}\n\n${block('diff file=a', '-x\n+y')}`, 'stand 2 times'],
  [`${block('sh', 'true')}\n\n<!-- output -->\n\nProse that must survive.`, 'does not end with'],
  ['<!-- output -->\n\n42\n\n<!-- /output -->', 'follows no block'],
  ['- ```sh\n  true\n  ```', 'nested block'],
  ['It is {{nowhere}}.', 'Unknown value "nowhere"'],
])('refuses %j and leaves it as it was', async (text, message) => {
  write(text);
  await expect(refresh(path)).rejects.toThrow(message);
  expect(read()).toBe(`${text}\n`);
});
