import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { loadModel } from '../../../../sim/node/models.ts';
import { bundleProgram } from '../../../../sim/node/programs/bundle.ts';
import { JsonTrimmer } from '../../../../sim/node/programs/json-trimmer.ts';
import { bundleModel } from '../../../../sim/node/viewer/bundle.ts';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'weft-html-')));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

save('config.json', JSON.stringify({ name: 'TITLE', key: 'SECRET', db: { host: 'SERVER-1', password: 'PASSWORD' } }));
save('other.ts', `import config from './config.json'; export const host = config.db.host;`);
const IMPORT = `import config from './config.json';`;
const heldIn = (text) => ['TITLE', 'SECRET', 'SERVER-1', 'PASSWORD'].filter((mark) => text.includes(mark));

describe('what an export holds of a JSON file', () => {
  it.each([
    [`${IMPORT} export default config.name;`, ['TITLE']],
    [`import config from './config.json' with { type: 'json' }; export default config['name'].length;`, ['TITLE']],
    [`${IMPORT} const { db: { host }, name = 1 } = config; export default [host, name];`, ['TITLE', 'SERVER-1']],
    [`${IMPORT} const db = config.db; export default () => db?.host;`, ['SERVER-1']],
    [`import { db } from './config.json'; export default db.host;`, ['SERVER-1']],
    [`import * as all from './config.json'; export default all.default.name;`, ['TITLE']],
    [`module.exports = require('./config.json').name;`, ['TITLE']],
    [`${IMPORT} import { host } from './other.ts'; export default [config.name, host];`, ['TITLE', 'SERVER-1']],
    [`${IMPORT} export default (key) => config.db[key];`, ['SERVER-1', 'PASSWORD']],
    [`${IMPORT} export const { db } = config;`, ['TITLE', 'SECRET', 'SERVER-1', 'PASSWORD']],
    [`${IMPORT} export default Object.keys(config);`, ['TITLE', 'SECRET', 'SERVER-1', 'PASSWORD']],
  ])('%s', async (code, held) => {
    const file = save('code.ts', code);
    const [forModel, forProgram] = [new JsonTrimmer(), new JsonTrimmer()];
    expect(heldIn(await bundleModel(file, forModel))).toEqual(held);
    expect(heldIn(JSON.stringify(await bundleProgram(file, { trimmer: forProgram })))).toEqual(held);
    expect([forModel.whole.size, forProgram.whole.size]).toEqual(held.length === 4 ? [1, 1] : [0, 0]);
  });
});

it('does not say where on this machine a missing or a broken model lies', async () => {
  const broken = save('broken.model.ts', 'const = ;');
  for (const name of ['./gone.model.ts', './broken.model.ts']) {
    const { message } = await loadModel(name, folder).catch((error) => error);
    expect(message).toMatch(/No such model file|Cannot load this model/);
    expect(message).not.toMatch(new RegExp(`(^|\\s)(${folder}|${broken})`));
  }
});
