// The viewer shows what a user's replicated type stores, and nothing outside a class can read its `#fields`. So in the
// viewer's bundle each of the user's own classes gets one more method, which gives them.
import { readFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { simple } from 'acorn-walk';
import type { OnLoadResult, Plugin } from 'esbuild';
import { type ProgramFile, readProgramFile } from '../programs/files.ts';
import { isInstalled } from '../programs/graph.ts';

/** As in models/kit/objects/fields.ts. */
const METHOD = `[Symbol.for('weft.privateFields')]`;
const WEFT_FOLDERS = ['sim', 'models'].map(
  (name) => resolve(fileURLToPath(import.meta.url), '../../../..', name) + sep,
);

export function addFieldMethods({ path, source }: ProgramFile): void {
  if (isInstalled(path)) return;
  simple(source.tree, {
    Class({ body }) {
      const fields = body.body.flatMap((member) =>
        member.type === 'PropertyDefinition' && !member.static && member.key.type === 'PrivateIdentifier'
          ? `"#${member.key.name}":this.#${member.key.name}`
          : [],
      );
      if (fields.length > 0)
        source.edited.appendLeft(body.start + 1, `${METHOD}(){return{...super${METHOD}?.(),${fields}}}`);
    },
  });
}

async function withMethods(path: string): Promise<OnLoadResult | undefined> {
  if (isInstalled(path) || WEFT_FOLDERS.some((folder) => path.startsWith(folder))) return undefined;
  if (!readFileSync(path, 'utf8').includes('.#')) return undefined;
  // A file that cannot be parsed is left to esbuild, which says why.
  const file = await readProgramFile(path).catch(() => undefined);
  if (!file) return undefined;
  addFieldMethods(file);
  return { contents: file.source.edited.toString(), resolveDir: dirname(path) };
}

export const exposePrivateFields: Plugin = {
  name: 'private-fields',
  setup: ({ onLoad }) => onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, ({ path }) => withMethods(path)),
};
