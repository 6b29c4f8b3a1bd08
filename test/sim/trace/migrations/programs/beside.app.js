// Each line takes other steps, or gives another value, on Node's loop and today's disk than in format 1.
import { readdir, writeFile } from 'node:fs/promises';

export async function seed() {
  setTimeout(() => writeFile('/late', ''), 10);
  await writeFile('/seeded', '');
}

export async function work({ receive }) {
  const { folder } = await receive();
  await writeFile(`${folder}/a`, `${Math.random() < 2} ${Date.now() - Date.now()}`);
  await Promise.all([new Promise(setImmediate), new Promise(setImmediate)]);
  throw new Error(`found ${await readdir('/')}`);
}
