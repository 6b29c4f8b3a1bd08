import { constants, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentsOf } from '../../../../../sim/devices/disk/losses.ts';
import { program } from '../../../../../sim/programs.ts';
import { newFolder } from '../harness.ts';
import { main } from './fs-calls.app.mjs';

const RUNS = Number(process.env.WEFT_SYSTEMS ?? 150);

const one = fc.constantFrom;
const named = one('a', 'b', 'd', 'd/a', 'd/b', 'd/e', 'd/e/a', 'a/b', 'l', 'l/a', 'd/l');
const path = named.map((path) => ({ path }));
const oddPath = fc
  .oneof({ arbitrary: named, weight: 6 }, one('a/', 'd/', 'd/../a', 'd//a', 'x/../a', 'd/.', 'é', 'l/', 'l/.'))
  .map((path) => ({ path }));
const handle = fc.record({ handle: fc.nat(3) });
const text = one('', 'x', 'hello', 'größer');
const position = fc.option(fc.nat(8));
const small = fc.nat(9);
const flag = one('r', 'r+', 'w', 'w+', 'wx', 'wx+', 'a', 'a+', 'ax', 'as', 'rs+');
const call = (name, ...values) => fc.tuple(fc.constant(name), ...values);
const often = (arbitrary) => ({ arbitrary, weight: 3 });

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const maybe = fc.boolean();
const encoding = one('utf8', 'latin1', 'hex', 'base64', 'nonsense');
const chunks = fc.array(text, { maxLength: 3 });
// No link leads upwards, so no walk and no copy is endless.
const target = one('a', 'b', 'd', 'd/a', 'e', 'e/', 'l', 'none');
const numericFlag = fc
  .subarray(['O_WRONLY', 'O_CREAT', 'O_EXCL', 'O_TRUNC', 'O_APPEND', 'O_NOFOLLOW'])
  .map((names) => names.reduce((bits, name) => bits | constants[name], 0));
const copyOptions = some({
  recursive: one(true, true, 1),
  force: maybe,
  errorOnExist: maybe,
  verbatimSymlinks: maybe,
  preserveTimestamps: maybe,
});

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
  fc.tuple(one('stat', 'lstat'), path, some({ throwIfNoEntry: maybe })),
  call('utimes', oddPath, small, small),
  call('chmod', path, one(0o700, 0o755)),
  call('access', oddPath, one(0, 1, 6)),
  call('realpath', path),
  often(
    call(
      'symlink',
      target,
      one('l', 'd/l', 'b', 'l/').map((path) => ({ path })),
    ),
  ),
  call('readlink', oddPath, some({ encoding: one('utf8', 'buffer') })),
  call('lutimes', oddPath, small, small),
  call('setTimes', path, one(1, 2.5, '3'), one(4, 0.25, 'x')),
  call('open', oddPath, numericFlag, one(0o600, '755', '9')),
  call('mkdir', path, some({ recursive: one(true, false, 1), mode: one(0o700, '750') })),
  call('rmdir', path, some({ recursive: maybe, maxRetries: one(1, -1) })),
  call('readdir', path, some({ recursive: maybe, withFileTypes: maybe })),
  call('readdir', path, some({ encoding: one('buffer', 'hex', 'nonsense') })),
  call('writeFile', path, one('6869', 7), some({ encoding, flush: one(true, 'yes'), mode: one(0o600, '700') })),
  call('readFile', path, some({ encoding, flag: one('r', 'a+', 'w+') })),
  call(
    'read',
    handle,
    fc.constant({ buffer: '......' }),
    some({ offset: small, length: fc.integer({ min: 1, max: 7 }), position }),
  ),
  call('cp', path, path, copyOptions),
  call('cp', path, path, one({ without: 'a' }, { dereference: true })),
  call('list', oddPath, one({ recursive: true }, { bufferSize: 1 }, { encoding: 'hex' }, {})),
  call(
    'iterable',
    path,
    some({ flag: one('a', 'wx'), encoding: one('latin1') }),
    fc.array(one('ä', 'bc', [65], 5), { maxLength: 3 }),
    maybe,
  ),
  call('closeInFlight', path),
  often(
    call(
      'writeStream',
      path,
      fc.record(
        { flags: one('w', 'a', 'r+', 'wx', 'r'), start: small, flush: maybe, highWaterMark: one(1, 99) },
        { requiredKeys: ['flags'] },
      ),
      chunks,
      one('end', 'close', 'destroySoon', 'destroy', 'destroy in a write'),
    ),
  ),
  often(
    call(
      'readStream',
      path,
      some({ start: small, end: small, highWaterMark: one(1, 3), encoding: one('utf8', 'hex') }),
      one(null, null, 'close', 'destroy'),
    ),
  ),
);

/** Within these, Node's versions and forms name different calls and paths for one fault. */
const COMPOSITE = ['rm', 'rmdir', 'realpath', 'mkdir', 'cp', 'list'];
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
      const [ours, theirs] = [JSON.parse(Buffer.from(simulated, 'latin1').toString()), real].map(comparable);
      const first = theirs.findIndex((entry, at) => entry !== ours[at]);
      // What follows the first difference would only bury it.
      expect(ours.slice(0, first + 1).slice(-1)).toEqual(theirs.slice(0, first + 1).slice(-1));
      for (const [, result] of real) seen.add(result?.code);
    });
    await fc.assert(agree, { seed: Number(process.env.WEFT_SEED ?? 1), numRuns: RUNS });
    const codes = ['ENOENT', 'EEXIST', 'ENOTDIR', 'EISDIR', 'ENOTEMPTY', 'EBADF', 'EINVAL', 'EPERM', 'EACCES', 'ELOOP'];
    expect([...seen]).toEqual(expect.arrayContaining(codes));
  },
);
