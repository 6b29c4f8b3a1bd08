import assert from 'node:assert';
import fs from 'node:fs/promises';
export const seed = () => fs.mkdir('/d');
export async function save({ id }) {
  await fs.writeFile(`/d/${id}.tmp`, id);
  await fs.rename(`/d/${id}.tmp`, `/d/${id}`);
}
export async function many({ params }) {
  await Promise.all(Array.from({ length: params.n }, (_, i) => fs.writeFile(`/d/${i}`, `${i}`)));
  const all = await Promise.all(Array.from({ length: params.n }, (_, i) => fs.readFile(`/d/${i}`, 'utf8')));
  assert.equal(all.join(), all.map((_, i) => i).join());
}
export async function verify({ params }) {
  assert.equal((await fs.readdir('/d')).length, params.n);
}
export async function mapped({ params }) {
  const names = Array.from({ length: params.n }, (_, i) => `/d/${i}`);
  for (const name of names) await fs.writeFile(name, JSON.stringify({ name }));
  const loaded = await Promise.all(names.map(async (name) => JSON.parse(await fs.readFile(name, 'utf8')).name));
  assert.deepEqual(loaded, names);
}
