// Makes a list of calls on `node:fs`, and notes what each gives. It runs both under Weft and on a real folder.
import fs from 'node:fs';

const HANDLE_METHODS = { fsync: 'sync', ftruncate: 'truncate', fstat: 'stat', futimes: 'utimes', fchmod: 'chmod' };

function invoke(form, name, values) {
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
  if (value?.parentPath) return [plain(value.parentPath, root), value.name, value.isDirectory()];
  if (!value?.isFile) return value?.bytesRead ?? value?.bytesWritten ?? value ?? null;
  // Only a time that was set is the same on both.
  const time = value.mtimeMs < 1e6 ? value.mtimeMs : 'now';
  return value.isFile() ? ['file', value.size, value.nlink, value.mode, time] : ['directory', value.mode];
}

async function play(root, { form, calls }) {
  const handles = [];
  const log = [];
  await invoke(form, 'mkdir', [root, { recursive: true }]);
  for (const [name, ...spelled] of [...calls, ['readdir', { path: '' }, { recursive: true }]]) {
    if (spelled[0].handle !== undefined && handles.length === 0) continue;
    const at = spelled[0].handle % handles.length;
    const values = spelled.map((value) => {
      if (value?.path !== undefined) return `${root}/${value.path}`;
      if (value?.handle !== undefined) return handles[at];
      return value?.buffer === undefined ? value : Buffer.from(value.buffer);
    });
    try {
      const result = await invoke(form, name, values);
      if (name === 'open') handles.push(result);
      if (name === 'close') handles.splice(at, 1);
      log.push([name, name === 'open' ? 'opened' : plain(result, root), name === 'read' && [...values[1]]]);
    } catch ({ code, syscall, path, dest }) {
      log.push([name, { code, syscall, path: plain(path, root), dest: plain(dest, root) }]);
    }
  }
  for (const handle of handles) await invoke(form, 'close', [handle]);
  return log;
}

export async function main({ params: { root, sequence } }) {
  const log = await play(root, sequence);
  await fs.promises.writeFile(`${root}.log`, JSON.stringify(log));
}
