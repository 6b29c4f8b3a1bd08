// Makes a list of calls on `node:fs`, and notes what each gives. It runs both under Weft and on a real folder.
import fs from 'node:fs';

const HANDLE_METHODS = { fsync: 'sync', ftruncate: 'truncate', fstat: 'stat', futimes: 'utimes', fchmod: 'chmod' };

/** Gives the stream's events, with what it knows at each, once it has closed. */
function watched(stream, events) {
  for (const name of ['open', 'ready', 'data', 'end', 'finish', 'error', 'close']) {
    stream.on(name, (value) => {
      events.push(
        `${name} ${name === 'data' ? value : value?.code} ${stream.pending} ${stream.bytesRead ?? stream.bytesWritten}`,
      );
    });
  }
  return new Promise((resolve) => stream.on('close', () => resolve(events.join('; '))));
}

const ENDINGS = {
  end: (stream) => stream.end('!'),
  close: (stream) => stream.close(),
  destroySoon: (stream) => stream.destroySoon(),
  destroy: (stream) => stream.destroy(),
  'destroy in a write': (stream) => stream.on('ready', () => process.nextTick(() => stream.destroy())),
};

/** Uses of several functions. */
const USES = {
  async writeStream(form, path, options, chunks, ending) {
    const handle = form === 'promise' && (await fs.promises.open(path, options.flags));
    const stream = handle ? handle.createWriteStream(options) : fs.createWriteStream(path, options);
    const events = [];
    const closed = watched(stream, events);
    for (const chunk of chunks) stream.write(chunk, (error) => events.push(`written ${error?.code}`));
    ENDINGS[handle && ending === 'destroy in a write' ? 'end' : ending](stream);
    return `${await closed} ${handle.fd}`;
  },
  async readStream(form, path, options, ending) {
    const handle = form === 'promise' && (await fs.promises.open(path));
    try {
      const stream = handle ? handle.createReadStream(options) : fs.createReadStream(path, options);
      if (ending) stream.once('data', () => stream[ending]());
      return await watched(stream, []);
    } catch (error) {
      // Node's handle stays held by a stream that could not be made.
      if (handle) kept.push(handle);
      throw error;
    }
  },
  async iterable(_, path, options, chunks, isAsync) {
    function* sync() {
      for (const chunk of chunks) yield chunk;
    }
    async function* later() {
      yield* sync();
    }
    await fs.promises.writeFile(path, isAsync ? later() : sync(), options);
  },
  async list(form, path, options) {
    const found = [];
    const directory = await invoke(form, 'opendir', [path, options]);
    if (form === 'promise') for await (const entry of directory) found.push(entry);
    else {
      const next = () =>
        form === 'sync' ? directory.readSync() : new Promise((got) => directory.read((_, entry) => got(entry)));
      for (let entry = await next(); entry; entry = await next()) found.push(entry);
      directory.closeSync();
    }
    return [...found, await directory.close().catch(({ code }) => code)];
  },
  async closeInFlight(_, path) {
    const handle = await fs.promises.open(path, 'a');
    const events = [];
    handle.on('close', () => events.push(`close ${handle.fd < 0}`));
    await Promise.all([handle.write('z').then(() => events.push('written')), handle.close()]);
    return [...events, await handle.stat().catch(({ code }) => code)].join();
  },
  setTimes: async (form, path, atime, mtime) => {
    await invoke(form, 'utimes', [path, atime, mtime]);
    const { atimeMs, mtimeNs } = await invoke(form, 'stat', [path, { bigint: true }]);
    return `${atimeMs} ${mtimeNs}`;
  },
};
const kept = [];

function invoke(form, name, values) {
  if (name in USES) return USES[name](form, ...values);
  if (form === 'sync') return fs[`${name}Sync`](...values);
  if (form === 'callback') {
    return new Promise((resolve, reject) => {
      fs[name](...values, (error, result) => (error ? reject(error) : resolve(result)));
    });
  }
  const [first, ...rest] = values;
  return typeof first === 'object' ? first[HANDLE_METHODS[name] ?? name](...rest) : fs.promises[name](...values);
}

function plain(value, root) {
  if (typeof value === 'string') return value.replaceAll(root, '');
  if (value instanceof Uint8Array) return [...value];
  if (Array.isArray(value)) return value.map((part) => JSON.stringify(plain(part, root))).sort();
  if (value?.parentPath)
    return [plain(value.parentPath, root), plain(value.name, root), value.isDirectory(), value.isSymbolicLink()];
  if (!value?.isFile) return value?.bytesRead ?? value?.bytesWritten ?? value ?? null;
  // Only a time that was set is the same on both.
  const time = value.mtimeMs < 1e6 ? value.mtimeMs : 'now';
  if (value.isSymbolicLink()) return ['link', value.nlink, value.mode, time];
  return value.isFile() ? ['file', value.size, value.nlink, value.mode, time] : ['directory', value.mode];
}

function contents(path, root) {
  const stats = fs.lstatSync(path);
  if (stats.isSymbolicLink()) return `-> ${plain(fs.readlinkSync(path), root)}`;
  if (stats.isFile()) return `${stats.mode} ${fs.readFileSync(path, 'latin1')}`;
  return fs.readdirSync(path).map((name) => [name, contents(`${path}/${name}`, root)]);
}

async function play(root, { form, calls }) {
  const handles = [];
  const log = [];
  await invoke(form, 'mkdir', [root, { recursive: true }]);
  for (const [name, ...spelled] of calls) {
    if (spelled[0].handle !== undefined && handles.length === 0) continue;
    const at = spelled[0].handle % handles.length;
    const values = spelled.map((value) => {
      if (value?.path !== undefined) return `${root}/${value.path}`;
      if (value?.without !== undefined) return { recursive: true, filter: (from) => !from.endsWith(value.without) };
      if (value?.handle !== undefined) return handles[at];
      return value?.buffer === undefined ? value : Buffer.from(value.buffer);
    });
    try {
      const result = await invoke(form, name, values);
      if (name === 'open') handles.push(result);
      if (name === 'close') handles.splice(at, 1);
      log.push([name, name === 'open' ? 'opened' : plain(result, root), name === 'read' && [...values[1]]]);
    } catch ({ code, syscall, path, dest }) {
      // These forms of cp look at both paths at once, so either error can come first.
      if (name === 'cp' && form !== 'sync' && ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(code))
        log.push([name, 'not found']);
      else log.push([name, { code, syscall, path: plain(path, root), dest: plain(dest, root) }]);
    }
  }
  for (const handle of handles) await invoke(form, 'close', [handle]);
  return [...log, ['at the end', contents(root, root)]];
}

export async function main({ params: { root, sequence } }) {
  const log = await play(root, sequence);
  await fs.promises.writeFile(`${root}.log`, JSON.stringify(log));
}
