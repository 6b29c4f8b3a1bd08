// Append-only log segments + snapshot + compaction + lock file.

import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';

const sum = (s) => createHash('sha1').update(s).digest('hex').slice(0, 6);
const frame = (v) => {
  const s = JSON.stringify(v);
  return `${sum(s)} ${s}\n`;
};
const unframe = (text) =>
  text.split('\n').flatMap((l) => (l.length > 7 && sum(l.slice(7)) === l.slice(0, 6) ? [JSON.parse(l.slice(7))] : []));
const missing = (e) => {
  if (e.code !== 'ENOENT') throw e;
};
const alive = (pid) => {
  try {
    process.kill(pid, 0);
    return true;
  } catch {
    return false;
  }
};

async function syncDir(dir) {
  const h = await fs.open(dir, 'r');
  try {
    await h.sync();
  } finally {
    await h.close();
  }
}

export class Engine {
  data = new Map();
  n = 0;
  constructor(dir, writer, opts = {}) {
    Object.assign(this, { dir, writer, opts });
  }
  each(list, fn) {
    if (!this.opts.serial) return Promise.all(list.map(fn));
    return (async () => {
      const out = [];
      for (const x of list) out.push(await fn(x));
      return out;
    })();
  }

  /** Reads every file. Starts again if a compaction took one away. */
  async load() {
    for (;;) {
      const names = (await fs.readdir(this.dir)).filter((f) => /\.(log|snap)$/.test(f));
      const texts = await this.each(names, (f) => fs.readFile(`${this.dir}/${f}`, 'utf8').catch(missing));
      if (texts.includes(undefined)) continue;
      for (const text of texts) for (const [k, v] of unframe(text)) this.data.set(k, v);
      return names;
    }
  }

  /** Durable when it returns. One immutable segment for each commit. */
  async put(key, value) {
    const path = `${this.dir}/${this.writer}-${++this.n}`;
    const h = await fs.open(`${path}.tmp`, 'w');
    try {
      await h.write(frame([key, value]));
      await h.sync();
    } finally {
      await h.close();
    }
    await fs.rename(`${path}.tmp`, `${path}.log`);
    await syncDir(this.dir);
    this.data.set(key, value);
  }

  async lock() {
    const path = `${this.dir}/LOCK`;
    for (let tries = 0; tries < 2; tries++) {
      try {
        await fs.writeFile(path, String(process.pid), { flag: 'wx' });
        return true;
      } catch (e) {
        if (e.code !== 'EEXIST') throw e;
        const pid = Number(await fs.readFile(path, 'utf8').catch(missing));
        if (!pid || alive(pid)) return false;
        await fs.unlink(path).catch(missing);
      }
    }
    return false;
  }

  async compact() {
    if (!(await this.lock())) return false;
    try {
      const names = await this.load();
      const path = `${this.dir}/${this.writer}-${++this.n}`;
      const h = await fs.open(`${path}.tmp`, 'w');
      try {
        await h.write([...this.data].map(frame).join(''));
        await h.sync();
      } finally {
        await h.close();
      }
      await fs.rename(`${path}.tmp`, `${path}.snap`);
      await syncDir(this.dir);
      await this.each(names, (f) => fs.unlink(`${this.dir}/${f}`).catch(missing));
      return true;
    } finally {
      await fs.unlink(`${this.dir}/LOCK`).catch(missing);
    }
  }
}
