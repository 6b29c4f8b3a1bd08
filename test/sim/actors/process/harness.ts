import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll } from 'vitest';
import { always, check } from '../../../../sim/api.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { defineProgramModel } from '../../../../sim/programs.ts';
import { recordTrace } from '../../../../sim/trace/record.ts';

const root = mkdtempSync(join(tmpdir(), 'weft-programs-'));
symlinkSync(
  fileURLToPath(new URL('../../../../node_modules', import.meta.url)),
  join(root, 'node_modules'),
  'junction',
);
afterAll(() => rmSync(root, { recursive: true }));

export const newFolder = () => mkdtempSync(join(root, 'case-'));

/** Writes the files into a new folder, and gives the URL of the first. A string is one file, `app.mjs`. */
export function written(source) {
  const folder = newFolder();
  const files = Object.entries(typeof source === 'string' ? { 'app.mjs': source } : source);
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return pathToFileURL(join(folder, files[0][0]));
}

export const modelOf = (source, definition = {}) =>
  defineProgramModel({ name: 'test', code: written(source), processes: { p: 'main' }, ...definition });

export const search = (model, params = {}, options = {}) => check(model, { params, probe: false, ...options });

/** Every value that the actor can return, as sorted JSON. The search must be complete, and break nothing. */
export async function outcomes(source, definition = {}, params = {}) {
  const seen = new Set();
  const id = definition.verify ? 'verify' : Object.keys(definition.processes ?? { p: 0 })[0];
  const note = always('note', (state) => {
    const { context } = state.actor(id);
    if ('value' in context) seen.add(JSON.stringify(context.value ?? null));
    return true;
  });
  const report = await search(modelOf(source, { ...definition, properties: [note] }), params);
  if (report.verdict !== 'holds') {
    throw new Error(report.reason ?? report.properties.find(({ explanation }) => explanation)?.explanation);
  }
  return [...seen].sort().map((text) => JSON.parse(text));
}

export function sentences(model, { params, steps }) {
  return recordTrace(configure(model, { params }), steps)
    .frames.slice(1)
    .map(({ sentence }) => sentence);
}
