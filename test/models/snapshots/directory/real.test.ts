import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { initialTransition, transition } from 'xstate';
import type { FileCall, Result } from '../../../../models/snapshots/directory/calls.ts';
import { diskWith, filesOf, halfOf } from '../../../../models/snapshots/directory/disk.ts';
import { directory } from '../../../../models/snapshots/directory/machine.ts';

const HALF = 4;
const NAMES = ['snap-a.bin', 'snap-b.bin', 'snap-a.bin.tmp'];

const by = fc.constantFrom('P', 'Q');
const name = fc.constantFrom(...NAMES);
// `../snapshots/x` is another spelling of x; `../x` is outside, and never exists.
const path = fc.oneof(
  { arbitrary: name, weight: 6 },
  name.map((x) => `../snapshots/${x}`),
  name.map((x) => `../${x}`),
);
const request = fc.oneof(
  { arbitrary: fc.record({ type: fc.constant('create'), by, path: name }), weight: 3 },
  { arbitrary: fc.record({ type: fc.constant('write'), by }), weight: 6 },
  fc.record({ type: fc.constantFrom('fsync', 'list'), by }),
  { arbitrary: fc.record({ type: fc.constant('rename'), by, path: name, to: name }), weight: 2 },
  fc.record({ type: fc.constant('rename'), by, path: name, to: name, noReplace: fc.constant(true) }),
  { arbitrary: fc.record({ type: fc.constantFrom('stat', 'read', 'unlink'), by, path }), weight: 4 },
);

/** Each open file writes its own letter, so the bytes of a real file say who wrote which half. */
function realFolder(root: string) {
  const folder = join(root, 'snapshots');
  const handles = new Map<string, number>();
  const close = (owner: string) => {
    if (handles.has(owner)) fs.closeSync(handles.get(owner));
    handles.delete(owner);
  };
  const handle = (owner: string) => handles.get(owner) ?? 2 ** 30;
  const run = (call: FileCall) => {
    switch (call.type) {
      case 'create':
        close(call.by);
        fs.mkdirSync(folder, { recursive: true });
        return void handles.set(call.by, fs.openSync(join(folder, call.path), 'w'));
      case 'write':
        return void fs.writeSync(handle(call.by), call.part.source.repeat(HALF));
      case 'fsync':
        fs.fsyncSync(handle(call.by));
        return close(call.by);
      case 'rename':
        close(call.by);
        if (call.noReplace) {
          fs.linkSync(join(folder, call.path), join(folder, call.to));
          return fs.unlinkSync(join(folder, call.path));
        }
        return fs.renameSync(join(folder, call.path), join(folder, call.to));
      case 'list':
        return { names: fs.readdirSync(folder).sort() };
      case 'stat':
        return { length: fs.statSync(`${folder}/${call.path}`).size };
      case 'read':
        return { whole: /^([^\0])\1{7}$/.exec(fs.readFileSync(`${folder}/${call.path}`, 'utf8'))?.[1] };
      case 'unlink':
        return fs.unlinkSync(`${folder}/${call.path}`);
    }
  };
  return {
    perform(call: FileCall) {
      try {
        return run(call) ?? {};
      } catch (error) {
        return { error: error.code };
      }
    },
    contents: () =>
      (fs.existsSync(folder) ? fs.readdirSync(folder).sort() : []).map((file) => ({
        name: file,
        text: fs.readFileSync(join(folder, file), 'utf8'),
        open: [...handles.values()].some((fd) => fs.fstatSync(fd).ino === fs.statSync(join(folder, file)).ino),
      })),
    closeAll: () => [...handles.keys()].forEach(close),
  };
}

function simulatedFolder() {
  const input = {
    disk: diskWith([], 'snapshots'),
    exists: false,
    naming: 'per-actor',
    processes: [],
    remembersDeleted: false,
  };
  let [snapshot] = initialTransition(directory, input);
  return {
    perform(call: FileCall) {
      const [next, actions] = transition(directory, snapshot, call);
      snapshot = next;
      const effects = actions.map((action) => action.params.event);
      const { error, names, stamp, body }: Result = effects.find(({ type }) => type === 'weft.reply').event.result;
      if (body) return { whole: body.kind === 'ok' ? body.payload : undefined };
      return { error, names, length: stamp?.length };
    },
    contents: () =>
      filesOf(snapshot.context.disk).map(({ name, inode, open }) => {
        const { parts } = snapshot.context.disk.inodes.find(({ id }) => id === inode);
        return { name, text: parts.map((part) => (part?.source ?? '\0').repeat(HALF)).join(''), open };
      }),
  };
}

test('the directory machine answers as a real folder does', () => {
  const seen = new Set<string>();
  const property = fc.property(fc.array(request, { maxLength: 40, size: 'max' }), (requests) => {
    const root = fs.mkdtempSync(join(tmpdir(), 'weft-directory-'));
    const [real, simulated] = [realFolder(root), simulatedFolder()];
    const letters = new Map<string, string>();
    try {
      requests.forEach((given, index) => {
        if (given.type === 'create') letters.set(given.by, String.fromCharCode(65 + index));
        const letter = letters.get(given.by) ?? '?';
        const part = halfOf(letter, { kind: 'ok', cutoff: {}, payload: letter }, 2 * HALF);
        const call = { ...given, inode: letter, part } as FileCall;
        const answer = real.perform(call);
        expect(simulated.perform(call)).toEqual(answer);
        expect(simulated.contents()).toEqual(real.contents());
        seen.add(`${call.type} ${answer.error ?? (answer.whole ? 'whole' : 'ok')}`);
        if (real.contents().some(({ text }) => text.includes('\0'))) seen.add('hole');
      });
    } finally {
      real.closeAll();
      fs.rmSync(root, { recursive: true });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  const failures = ['list', 'rename', 'stat', 'read', 'unlink'].map((type) => `${type} ENOENT`);
  expect([...seen]).toEqual(
    expect.arrayContaining([...failures, 'write EBADF', 'read whole', 'rename ok', 'rename EEXIST', 'hole']),
  );
});
