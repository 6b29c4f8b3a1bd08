import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentsOf } from '../../../../../sim/devices/disk/losses.ts';
import { program } from '../../../../../sim/programs.ts';
import { newFolder } from '../harness.ts';
import { main } from './fs-calls.app.mjs';

const RUNS = Number(process.env.WEFT_SYSTEMS ?? 150);

const one = fc.constantFrom;
const named = one('a', 'b', 'd', 'd/a', 'd/b', 'd/e', 'd/e/a', 'a/b');
const path = named.map((path) => ({ path }));
const oddPath = fc
  .oneof({ arbitrary: named, weight: 6 }, one('a/', 'd/', 'd/../a', 'd//a', 'x/../a', 'd/.', 'é'))
  .map((path) => ({ path }));
const handle = fc.record({ handle: fc.nat(3) });
const text = one('', 'x', 'hello', 'größer');
const position = fc.option(fc.nat(8));
const small = fc.nat(9);
const flag = one('r', 'r+', 'w', 'w+', 'wx', 'wx+', 'a', 'a+', 'ax', 'as', 'rs+');
const call = (name, ...values) => fc.tuple(fc.constant(name), ...values);
const often = (arbitrary) => ({ arbitrary, weight: 3 });

const anyCall = fc.oneof(
  often(call('open', oddPath, flag)),
  often(call('mkdir', oddPath)),
  often(call('writeFile', oddPath, text)),
  often(call('rename', oddPath, oddPath)),
  often(call('write', handle, text, position)),
  often(call('read', handle, fc.constant({ buffer: '......' }), fc.nat(2), fc.nat(4), position)),
  call('write', handle, fc.constant({ buffer: 'abcdef' }), fc.nat(2), fc.nat(4), position),
  call('close', handle),
  call('fsync', handle),
  call('fstat', handle),
  call('ftruncate', handle, small),
  call('futimes', handle, small, small),
  call('fchmod', handle, one(0o700, 0o755)),
  call('writeFile', path, text, fc.record({ flag: one('wx', 'a', 'r+', 'w') })),
  call('appendFile', oddPath, text),
  call('readFile', oddPath, one('utf8', 'hex', null)),
  call('truncate', oddPath, small),
  call('mkdir', path, fc.constant({ recursive: true })),
  call('link', oddPath, oddPath),
  call('copyFile', path, path, one(0, 1)),
  call('unlink', oddPath),
  call('rmdir', oddPath),
  call('rm', path, fc.record({ recursive: fc.boolean(), force: fc.boolean() })),
  call('readdir', oddPath, fc.record({ withFileTypes: fc.boolean() })),
  call('stat', oddPath),
  call('lstat', oddPath),
  call('utimes', oddPath, small, small),
  call('chmod', path, one(0o700, 0o755)),
  call('access', oddPath, one(0, 1, 6)),
  call('realpath', path),
);

/** Within these, Node's versions and forms name different calls and paths for one fault. */
const COMPOSITE = ['rm', 'realpath', 'mkdir'];
const comparable = (log) =>
  log.map(([name, result, read]) =>
    JSON.stringify([name, COMPOSITE.includes(name) ? (result?.code ?? result) : result, read]),
  );

test.runIf(process.platform === 'linux').each(['sync', 'callback', 'promise'])(
  'random calls in the %s form give what they give on a real folder',
  async (form) => {
    const app = program(new URL('./fs-calls.app.mjs', import.meta.url));
    await app.prepare();
    const seen = new Set();
    const agree = fc.asyncProperty(fc.array(anyCall, { maxLength: 60, size: 'max' }), async (calls) => {
      const params = { root: join(newFolder(), 'root'), sequence: { form, calls } };
      await main({ params });
      const real = JSON.parse(readFileSync(`${params.root}.log`, 'utf8'));
      const simulated = contentsOf(app.setup('main', params).volume).get(`${params.root}.log`);
      expect(comparable(JSON.parse(Buffer.from(simulated, 'latin1').toString()))).toEqual(comparable(real));
      for (const [, result] of real) seen.add(result?.code);
    });
    await fc.assert(agree, { seed: Number(process.env.WEFT_SEED ?? 1), numRuns: RUNS });
    const codes = ['ENOENT', 'EEXIST', 'ENOTDIR', 'EISDIR', 'ENOTEMPTY', 'EBADF', 'EINVAL', 'EPERM', 'EACCES'];
    expect([...seen]).toEqual(expect.arrayContaining(codes));
  },
);
