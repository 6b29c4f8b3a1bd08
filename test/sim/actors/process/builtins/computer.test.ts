import { expect, test } from 'vitest';
import { expectAsNode } from '../differential.ts';
import { outcomes } from '../harness.ts';

const IMPORTS = "import fs from 'node:fs'; import fsp from 'node:fs/promises'; import os from 'node:os';";
const program = (body) => `${IMPORTS}\nexport async function main() { ${body} }`;
const given = (body, params) => outcomes(program(body), {}, params);
const withFiles = (body) => ({ 'app.mjs': program(body), 'words.txt': 'größer', 'other.txt': '' });

test.runIf(process.platform === 'linux')('/dev/null, an empty input and the output streams are as in Node', () =>
  expectAsNode(
    program(`
      const input = [];
      for await (const chunk of process.stdin) input.push(chunk);
      fs.writeFileSync(os.devNull, 'gone');
      const ended = await new Promise((done) => process.stderr.end('', () => done('ended')));
      const sync = await fsp.writeFile(os.devNull, 'x', { flush: true }).catch(({ code }) => code);
      const { size } = fs.statSync(os.devNull);
      return [input, fs.readFileSync(0, 'utf8'), fs.readFileSync(os.devNull, 'utf8'), size, sync, ended,
        fs.statSync(os.devNull).isCharacterDevice(), process.stdout.fd, process.stdout.writable];`),
  ),
);

test('descriptors 1 and 2 take bytes, in every form', async () => {
  const body = `await fsp.appendFile('/dev/stderr', 'b');
    return [fs.writeSync(1, 'abc'), await new Promise((done) => fs.write(2, 'de', (_, count) => done(count)))];`;
  expect(await given(body)).toEqual([[3, 2]]);
});

test('/tmp is a file system of its own, unless the disk is bare', async () => {
  const body = `await fsp.writeFile('/tmp/a', '');
    const code = (work) => work.then(() => 'done', ({ code }) => code);
    return [await code(fsp.link('/tmp/a', '/b')), await code(fsp.rename('/tmp/a', '/a')), fs.existsSync(os.homedir())];`;
  expect(await given(body)).toEqual([['EXDEV', 'EXDEV', true]]);
  expect(await given(body, { bareDisk: true })).toEqual([['done', 'done', false]]);
});

test('a module reads the files that it names beside itself, in any way', async () => {
  const body = `const file = new URL('./words.txt', import.meta.url);
    const chunks = await fs.createReadStream(file, { start: 6, encoding: 'utf8' }).toArray();
    await fsp.copyFile(file, '/copy');
    return [fs.readFileSync(file, 'utf8'), (await fsp.stat(file)).size, chunks, await fsp.readFile('/copy', 'utf8')];`;
  expect(await outcomes(withFiles(body))).toEqual([['größer', 8, ['er'], 'größer']]);
});

test.each([
  ["fs.existsSync('/program/' + ['other', 'txt'].join('.'))", 'looks for /program/other.txt'],
  ["fs.readdirSync('/program')", 'looks for /program'],
  ["fs.writeFileSync(new URL('./words.txt', import.meta.url), '')", 'open to change /program/words.txt'],
  ["fs.readFileSync('/dev/urandom')", 'the file /dev/urandom'],
  ["fs.openSync('/f', fs.constants.O_DIRECT)", 'the flag 0o40000 of fs.open'],
  ["fs.copyFileSync('/a', '/b', fs.constants.COPYFILE_FICLONE_FORCE)", 'COPYFILE_FICLONE_FORCE'],
  ['fs.statSync(Buffer.from([255]))', 'a path that is not UTF-8'],
  ["(await fsp.open('/f', 'w')).readableWebStream()", 'filehandle.readableWebStream'],
])('%s is refused, even if the error is caught', async (use, name) => {
  await expect(outcomes(withFiles(`try { ${use}; } catch {}`))).rejects.toThrow(name);
});

test('a Dir gives every two entries both ways round, and sees what is made before its first read', async () => {
  const body = `await fsp.mkdir('/d/a', { recursive: true });
    const directory = await fsp.opendir('/d');
    await fsp.mkdir('/d/b');
    let names = '';
    for await (const { name } of directory) names += name;
    return names;`;
  expect(await given(body)).toEqual(['ab', 'ba']);
});

test('a read sets the access time once after each change', async () => {
  const body = `const wait = () => new Promise((done) => setTimeout(done, 1000));
    const readAt = () => (fs.readFileSync('/f'), fs.statSync('/f').atimeMs);
    fs.writeFileSync('/f', 'x');
    const { mtimeMs } = fs.statSync('/f');
    await wait();
    const first = readAt();
    await wait();
    return [first > mtimeMs, readAt() === first];`;
  expect(await given(body)).toEqual([[true, true]]);
});

test('a stream takes its functions from options.fs, and graceful-fs can build on it', async () => {
  const source = `import graceful from 'graceful-fs'; import { pipeline } from 'node:stream/promises';
    ${program(`const calls = [];
    const noting = (name) => [name, (...values) => (calls.push(name), fs[name](...values))];
    await pipeline(['a'], fs.createWriteStream('/f', { fs: Object.fromEntries(['open', 'write', 'close'].map(noting)) }));
    await pipeline(graceful.createReadStream('/f'), graceful.createWriteStream('/g'));
    return [calls, fs.readFileSync('/g', 'utf8')];`)}`;
  expect(await outcomes(source)).toEqual([[['open', 'write', 'close'], 'a']]);
});
