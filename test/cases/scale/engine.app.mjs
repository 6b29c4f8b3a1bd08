import assert from 'node:assert';
import fs from 'node:fs/promises';
import { Engine } from './engine.mjs';
export async function seed({ params }) {
  await fs.mkdir('/db');
  const e = new Engine('/db', 's');
  for (let i = 0; i < params.files; i++) await e.put(`s${i}`, i);
}
export async function work({ id, params }) {
  const e = new Engine('/db', id, params);
  await e.load();
  for (let i = 0; i < params.ops; i++) await e.put(`${id}${i}`, i);
  await e.compact();
  return [...e.data.keys()].filter((k) => k.startsWith(id));
}
export async function verify({ params, results }) {
  const e = new Engine('/db', 'v');
  await e.load();
  for (let i = 0; i < params.files; i++) assert(e.data.has(`s${i}`), `s${i} is lost`);
  for (const r of Object.values(results)) for (const k of r.value ?? []) assert(e.data.has(k), `${k} is lost`);
}
