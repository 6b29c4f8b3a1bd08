import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { modelNamed } from '../../../../sim/node/viewer/host.ts';
import { ServedFiles } from '../../../../sim/node/viewer/served-files.ts';

describe('a folder that is served', () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'weft-site-')));
  const site = new ServedFiles(() => {});
  afterAll(() => site.close().then(() => rmSync(folder, { recursive: true })));
  const save = (name, text) => writeFileSync(join(folder, name), text);
  const listing = () => {
    const { scenarios, models, unreadable } = site.host;
    const own = (all, name) => all.flatMap((it) => (it.shipped ? [] : basename(it[name])));
    return { scenarios: own(scenarios, 'file'), models: own(models, 'key'), unreadable: own(unreadable, 'file') };
  };
  const until = (expected) => expect.poll(listing, { timeout: 60_000 }).toEqual(expected);

  it('offers its models and its good files, and follows what is added, mended and deleted', async () => {
    cpSync('starter/race.model.ts', join(folder, 'race.model.ts'));
    cpSync('starter/race.test.ts', join(folder, 'race.test.ts'));
    save('package.json', '{}');
    save('bad.json', '{ "model": ');
    save('early.json', '{ "model": "./late.model.ts" }');
    await site.follow([folder]);
    await until({ scenarios: [], models: ['race.model.ts'], unreadable: ['bad.json', 'early.json'] });

    save('bad.json', '{ "model": "marks" }');
    cpSync('starter/race.model.ts', join(folder, 'late.model.ts'));
    await until({ scenarios: ['bad.json', 'early.json'], models: ['race.model.ts', 'late.model.ts'], unreadable: [] });

    for (const name of ['bad.json', 'early.json', 'late.model.ts']) rmSync(join(folder, name));
    await until({ scenarios: [], models: ['race.model.ts'], unreadable: [] });
  });

  it('knows a model by one key, however its path is spelled', async () => {
    mkdirSync(join(folder, 'deep'));
    symlinkSync(folder, join(folder, '.linked'));
    save('a.json', '{ "model": "./.linked/race.model.ts" }');
    save('deep/b.json', '{ "model": "..\\\\race.model.ts" }');
    await until({ scenarios: ['a.json', 'b.json'], models: ['race.model.ts'], unreadable: [] });
    expect(new Set(site.host.scenarios.flatMap((it) => (it.shipped ? [] : it.scenario.model))).size).toBe(1);
  });
});

describe('the model that a link or a dropped file names', () => {
  const models = [
    { key: './m/race.model.ts', paths: ['/home/me/m/race.model.ts'] },
    { key: './a/twin.ts', paths: ['/home/me/a/twin.ts'] },
    { key: './b/twin.ts', paths: ['/home/me/b/twin.ts'] },
    { key: 'loro', shipped: true },
  ];

  it.each([
    ['../m/race.model.ts', './m/race.model.ts'],
    ['m\\race.model.ts', './m/race.model.ts'],
    ['./race.model.ts', './m/race.model.ts'],
    ['/home/me/x/../m/race.model.ts', './m/race.model.ts'],
    ['../b/twin.ts', './b/twin.ts'],
    ['Loro', 'loro'],
    ['../other/race.model.ts', undefined],
    ['./ace.model.ts', undefined],
    ['marks', undefined],
  ])('%s is %s', (written, key) => expect(modelNamed({ models }, written)?.key).toBe(key));

  it('is not guessed', () => expect(() => modelNamed({ models }, './twin.ts')).toThrow('./a/twin.ts or ./b/twin.ts'));
});
