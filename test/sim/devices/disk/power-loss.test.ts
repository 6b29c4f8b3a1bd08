import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentsOf } from '../../../../sim/devices/disk/losses.ts';
import { afterPowerLoss, powerLossOutcomes } from '../../../../sim/devices/disk/power-loss.ts';
import { syscall } from '../../../../sim/devices/disk/syscalls.ts';
import { BARE_VOLUME, syncAll } from '../../../../sim/devices/disk/volume.ts';

/**
 * The rule, read naively: one list of all changes, each on one or two objects. Any subset of it may stay that holds what
 * was synced, and with each change, all earlier ones on the same objects. These files are on one page, whose bytes may
 * also stay without the length, or the length without them: remains.test.ts has that half of the rule.
 */
class Naive {
  changes = [];
  synced = new Set();
  objects = 0;

  build(kept, torn = []) {
    const objects = { root: { tmp: 'tmp' }, tmp: {} };
    for (const change of this.changes) if (change.makes) objects[change.makes] = change.isDirectory ? {} : '';
    for (const change of kept) change.apply(objects, torn.includes(change));
    return objects;
  }

  find(path) {
    const objects = this.build(this.changes);
    return path
      .split('/')
      .filter(Boolean)
      .reduce((at, name) => objects[at]?.[name], 'root');
  }

  entry(path) {
    const cut = path.lastIndexOf('/');
    return [this.find(path.slice(0, cut)), path.slice(cut + 1)];
  }

  name(path, object, rest = {}) {
    const [parent, name] = this.entry(path);
    const apply = (objects) => {
      if (object) objects[parent][name] = object;
      else delete objects[parent][name];
    };
    this.changes.push({ on: [parent], apply, ...rest });
  }

  make(path, isDirectory) {
    const makes = `object ${this.objects++}`;
    this.name(path, makes, { makes, isDirectory });
  }

  rename(path, to) {
    const [object, [source, old], [target, name]] = [this.find(path), this.entry(path), this.entry(to)];
    if (object === this.find(to)) return;
    const apply = (objects) => {
      delete objects[source][old];
      objects[target][name] = object;
    };
    this.changes.push({ on: [source, target], apply });
  }

  edit(path, edit, isWrite) {
    const file = this.find(path);
    this.changes.push({ on: [file], isWrite, apply: (objects, torn) => (objects[file] = edit(objects[file], torn)) });
  }

  sync(path) {
    for (const change of this.changes) if (change.on.includes(this.find(path))) this.synced.add(change);
  }

  outcomes() {
    const subsets = (items) => items.reduce((all, item) => all.flatMap((some) => [some, [...some, item]]), [[]]);
    const meet = (first, second) => first.on.some((object) => second.on.includes(object));
    const list = (objects, at, path) =>
      typeof objects[at] === 'string'
        ? [[path, objects[at]]]
        : [
            [path || '/', null],
            ...Object.entries(objects[at]).flatMap(([name, child]) => list(objects, child, `${path}/${name}`)),
          ];
    const found = new Set();
    for (const kept of subsets(this.changes)) {
      const isClosed = kept.every((change) =>
        this.changes
          .slice(0, this.changes.indexOf(change))
          .every((earlier) => !meet(earlier, change) || kept.includes(earlier)),
      );
      if (!isClosed || ![...this.synced].every((change) => kept.includes(change))) continue;
      const tearable = kept.filter(
        (change) =>
          change.isWrite && !this.synced.has(change) && kept.findLast((other) => meet(other, change)) === change,
      );
      for (const torn of subsets(tearable)) found.add(spell(list(this.build(kept, torn), 'root', '')));
    }
    return [...found].sort();
  }
}

const spell = (contents) => JSON.stringify([...contents].sort(([first], [second]) => (first < second ? -1 : 1)));

/** Makes the calls on both, leaving out those that the disk refuses. */
function played(actions) {
  const naive = new Naive();
  let volume = BARE_VOLUME;
  const call = (made) => {
    const [next, { error }] = syscall(volume, 'p', made, 0);
    volume = next;
    return !error;
  };
  const onFile = (path, flags, syscall) =>
    call({ call: 'open', path, flags, fd: 3 }) && [call({ ...syscall, fd: 3 }), call({ call: 'close', fd: 3 })];
  for (const { kind, path, to, data, at } of actions) {
    if (kind === 'create' && onFile(path, 'wx', { call: 'fstat' })) naive.make(path, false);
    if (kind === 'mkdir' && call({ call: kind, path })) naive.make(path, true);
    if (kind === 'link' && call({ call: kind, path, to })) naive.name(to, naive.find(path));
    if (kind === 'rename' && call({ call: kind, path, to })) naive.rename(path, to);
    if (kind === 'remove' && (call({ call: 'unlink', path }) || call({ call: 'rmdir', path }))) naive.name(path, null);
    if (kind === 'truncate' && onFile(path, 'r+', { call: 'ftruncate', length: at })) {
      naive.edit(path, (text) => text.padEnd(at, '\0').slice(0, at));
    }
    if (kind === 'write' && onFile(path, 'r+', { call: 'write', data, position: at })) {
      const write = (text, torn) => {
        const bytes = [...text];
        for (const [offset, byte] of [...data.slice(0, torn ? data.length >> 1 : undefined)].entries())
          bytes[at + offset] = byte;
        return Array.from(bytes, (byte) => byte ?? '\0').join('');
      };
      naive.edit(path, write, true);
    }
    const synced =
      kind === 'sync' ? path : kind === 'syncParent' ? path.slice(0, path.lastIndexOf('/')) || '/' : undefined;
    if (synced && onFile(synced, 'r', { call: 'fsync' })) naive.sync(synced);
    if (naive.changes.length >= 11) break;
  }
  return { naive, volume };
}

test('a power loss has just the outcomes that a naive reading of the rule gives', () => {
  const path = fc.constantFrom('/a', '/b', '/tmp/a', '/tmp/b', '/a/a', '/b/a');
  const kind = fc.constantFrom(
    ...'create create mkdir link rename rename remove truncate write write write sync syncParent'.split(' '),
  );
  const action = fc.record({ kind, path, to: path, data: fc.constantFrom('x', 'ab', 'hello'), at: fc.nat(3) });
  let most = 0;
  const agree = fc.property(fc.array(action, { minLength: 10, maxLength: 50 }), (actions) => {
    const { naive, volume } = played(actions);
    const found = powerLossOutcomes(volume).map((kept) => spell(contentsOf(afterPowerLoss(volume, kept))));
    const inOrder = powerLossOutcomes(volume).map((kept) => Object.values(kept).every(Number.isFinite));
    expect([...new Set(found.filter((_, index) => inOrder[index]))].sort()).toEqual(naive.outcomes());
    expect(found[0]).toBe(spell(contentsOf(syncAll(volume))));
    most = Math.max(most, found.length);
  });
  fc.assert(agree, { seed: Number(process.env.WEFT_SEED ?? 1), numRuns: Number(process.env.WEFT_SYSTEMS ?? 300) });
  expect(most).toBeGreaterThan(30);
});

test('too many outcomes are refused at once', () => {
  const names = Array.from({ length: 30 }, (_, index) => `/file${index}`);
  const calls = names.flatMap((path) => [
    { call: 'open', path, flags: 'w', fd: 3 },
    { call: 'write', fd: 3, data: 'ab' },
  ]);
  const volume = calls.reduce((before, call) => syscall(before, 'p', call, 0)[0], BARE_VOLUME);
  expect(() => powerLossOutcomes(volume)).toThrow('over 100000 outcomes');
});
