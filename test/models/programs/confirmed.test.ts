// Each finding once more without Weft: the published package on a real folder, held up or failed at the call that the
// scenario names. A test cannot cut the power, so for a power loss it shows that the sync is missing, and what comes of
// the files that the scenario is left with.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as Automerge from '@automerge/automerge';
import { NodeFSStorageAdapter } from '@automerge/automerge-repo-storage-nodefs';
import * as fork from '@bybrave/proper-lockfile2';
import lockfile from 'proper-lockfile';
import { Writer } from 'steno';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import writeFileAtomic from 'write-file-atomic';
import { ID, load, set } from '../../../models/programs/automerge-repo/storage.ts';
import { prune, publish, survey } from '../../../models/programs/outl/snapshots.ts';
import { StorageSubsystem } from '../../../node_modules/@automerge/automerge-repo/dist/storage/StorageSubsystem.js';

let folder: string;
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'weft-confirmed-'));
});
afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
  fs.rmSync(folder, { recursive: true });
});

/** Runs `meanwhile` just before the next call of a method that `when` picks. */
function before(target, name, meanwhile, when = () => true) {
  const original = target[name];
  const spy = vi.spyOn(target, name).mockImplementation(async (...values) => {
    if (when(...values)) {
      spy.mockRestore();
      syncBuiltinESMExports();
      await meanwhile();
    }
    return original.apply(target, values);
  });
  syncBuiltinESMExports();
}

const open = (adapter = new NodeFSStorageAdapter(folder)) => new StorageSubsystem(adapter);
const chunks = (kind) => new NodeFSStorageAdapter(folder).loadRange([ID, kind]);

async function compact() {
  const storage = open();
  await storage.saveDoc(ID, set(await load(storage), 'newer'));
}

test('proper-lockfile lets two callers take over one stale lock', async () => {
  const file = join(folder, 'db');
  fs.mkdirSync(`${file}.lock`);
  fs.utimesSync(`${file}.lock`, 0, 0);
  const options = { realpath: false, onCompromised: () => {} };
  const slow = { ...fs };
  let other: unknown;
  before(slow, 'rmdir', async () => {
    other = await lockfile.lock(file, options);
  });
  const own = await lockfile.lock(file, { ...options, fs: slow });
  expect([own, other]).toEqual([expect.any(Function), expect.any(Function)]);
  await own();
});

test('its fork lets a third caller in, while a second has moved the lock of the first aside', async () => {
  const file = join(folder, 'db');
  fs.mkdirSync(`${file}.lock`);
  fs.utimesSync(`${file}.lock`, 0, 0);
  const options = { realpath: false, onCompromised: () => {} };
  const slow = { ...fs };
  const holders = [];
  const take = async () => holders.push(await fork.lock(file, options));
  before(slow, 'rename', take);
  before(slow, 'stat', take, (path) => path.includes('reclaim'));
  await expect(fork.lock(file, { ...options, fs: slow })).rejects.toMatchObject({ code: 'ELOCKED' });
  expect(holders).toEqual([expect.any(Function), expect.any(Function)]);
  await holders[1]();
});

test('proper-lockfile calls onCompromised if its lock is released before the stat of its heartbeat is made', async () => {
  const slow = { ...fs };
  const onCompromised = vi.fn();
  const release = await lockfile.lock(join(folder, 'db'), { realpath: false, update: 1000, fs: slow, onCompromised });
  before(slow, 'stat', release);
  await vi.waitUntil(() => onCompromised.mock.calls.length > 0, { timeout: 20_000 });
  expect(onCompromised).toHaveBeenCalledWith(expect.objectContaining({ code: 'ECOMPROMISED', syscall: 'stat' }));
});

test('an automerge-repo load that races a compaction finds no document', async () => {
  await open().saveDoc(ID, set(null, 'seed'));
  before(fs.promises, 'readFile', compact);
  expect(await load(open())).toBeNull();
  expect(await load(open())).toMatchObject({ seed: true, newer: true });
});

test('such a load gives an older document, although each range is read whole', async () => {
  const storage = open();
  const padded = set(null, 'padding', crypto.getRandomValues(new Uint8Array(1100)));
  await storage.saveDoc(ID, padded);
  await storage.saveDoc(ID, set(padded, 'seed', crypto.getRandomValues(new Uint8Array(1500))));
  const adapter = new NodeFSStorageAdapter(folder);
  before(adapter, 'loadRange', compact, ([, kind]) => kind === 'incremental');
  expect(Object.keys(await load(open(adapter)))).toEqual(['padding']);
});

test('one failed write ends compaction', async () => {
  const adapter = new NodeFSStorageAdapter(folder);
  const storage = open(adapter);
  let doc = set(null, 'seed');
  await storage.saveDoc(ID, doc);
  before(adapter, 'save', () => Promise.reject(new Error('EIO')));
  for (const field of ['a', 'b', 'c']) {
    doc = set(doc, field);
    await storage.saveDoc(ID, doc).catch(() => {});
  }
  expect(await chunks('incremental')).toHaveLength(2);
});

test.runIf(process.platform === 'linux')(
  'a save that is cut off leaves a torn chunk under its final name',
  async () => {
    const script = `import { NodeFSStorageAdapter as Files } from '@automerge/automerge-repo-storage-nodefs';
    await new Files(process.argv[1]).save(['${ID}', 'snapshot', 'hash'], new Uint8Array(8192));`;
    // The limit on a file's size stops the write halfway.
    spawnSync('sh', [
      '-c',
      'ulimit -c 0; ulimit -f 4; exec "$0" --input-type=module -e "$1" "$2"',
      process.execPath,
      script,
      folder,
    ]);
    const [{ data }] = await chunks('snapshot');
    expect(data.length).toBeGreaterThan(0);
    expect(data.length).toBeLessThan(8192);
  },
);

/** Whether each thing that is synced from now on is a directory. */
async function watchSyncs() {
  const synced = [];
  const handle = await fs.promises.open(folder);
  await handle.close();
  const note = (fd) => synced.push(fs.fstatSync(fd).isDirectory() ? 'directory' : 'file');
  for (const name of ['sync', 'datasync']) {
    vi.spyOn(Object.getPrototypeOf(handle), name).mockImplementation(async function () {
      note(this.fd);
    });
    vi.spyOn(fs, `f${name}`).mockImplementation((fd, done) => done(null, note(fd)));
    vi.spyOn(fs, `f${name}Sync`).mockImplementation(note);
  }
  return synced;
}

test('a compaction deletes the old snapshot without a sync, and an empty new one loads as no document', async () => {
  await open().saveDoc(ID, set(null, 'seed'));
  const synced = await watchSyncs();
  await compact();
  const [{ key, data }, ...others] = await chunks('snapshot');
  expect([synced, others, Automerge.load(data).newer]).toEqual([[], [], true]);
  await new NodeFSStorageAdapter(folder).save(key, new Uint8Array());
  expect({ ...(await load(open())) }).toEqual({});
});

test('steno syncs nothing, and write-file-atomic syncs the file but not its directory', async () => {
  const synced = await watchSyncs();
  await new Writer(join(folder, 'a')).write('new');
  expect(synced).toEqual([]);
  await writeFileAtomic(join(folder, 'b'), 'new');
  expect(synced).toEqual(['file']);
});

test.each([
  ['1.5.1', false],
  ['1.5.2', true],
])('in LokiJS %s, a note inserted during a save leaves the database dirty: %s', async (version, isDirty) => {
  const { default: Loki } = await import(`lokijs-${version}`);
  const db = new Loki(join(folder, 'notes.json'));
  const notes = db.addCollection('notes');
  const saving = promisify(db.saveDatabase).call(db);
  notes.insert({ text: 'late' });
  await saving;
  expect(db.autosaveDirty()).toBe(isDirty);
});

test.each([
  ['deletes a fresh snapshot', () => {}, ['snap-b.bin']],
  ['and a second one empty the directory', async () => prune(await survey(folder)), []],
])("outl's sweep %s", async (_, also, left) => {
  await publish(folder, 'a', { cutoff: 1 });
  await publish(folder, 'b', { cutoff: 2 });
  before(fs.promises, 'unlink', () => publish(folder, 'a', { cutoff: 3 }).then(also));
  await prune(await survey(folder));
  expect(fs.readdirSync(folder)).toEqual(left);
});
