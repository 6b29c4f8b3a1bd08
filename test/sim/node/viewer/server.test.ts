import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { serveViewer, type Viewer } from '../../../../sim/node/viewer/server.ts';

const FAULTS = 'test/viz/fixtures/faults.json';

describe('the viewer server', () => {
  const folder = mkdtempSync(join(tmpdir(), 'weft-server-'));
  let viewer: Viewer;
  beforeAll(async () => {
    viewer = await serveViewer([FAULTS]);
  });
  afterAll(async () => {
    await viewer.close();
    rmSync(folder, { recursive: true });
  });
  const ask = (path) => fetch(new URL(path, viewer.url));

  it('serves the page on loopback, with the scenarios that it was given', async () => {
    expect(viewer.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(await (await ask('/')).text()).toContain('Every fault at once');
  });

  it('gives out only the models that it was started with, and no file', async () => {
    expect(await (await ask('/model?key=./test/viz/fixtures/relay.model.ts')).json()).toEqual({
      version: expect.any(String),
      code: expect.stringContaining('heard-once'),
    });
    expect(await (await ask('/model?key=starter/race.model.ts')).json()).toEqual({ problem: expect.any(String) });
    expect((await ask('/package.json')).status).toBe(404);
  });

  it('answers only to a local name', async () => {
    const [response] = await once(get(viewer.url, { headers: { host: 'viewer.example' } }), 'response');
    expect(response.resume().statusCode).toBe(403);
  });

  it('refuses a port in use, a missing file, and a model that needs Node', async () => {
    await expect(serveViewer([], Number(new URL(viewer.url).port))).rejects.toThrow(/in use/);
    await expect(serveViewer([join(folder, 'missing.json')])).rejects.toThrow(/missing\.json: Cannot read/);
    const model = join(folder, 'disk.model.ts');
    writeFileSync(
      model,
      `import { tmpdir } from 'node:os';
      import { defineModel } from 'weft-testbed';
      export default defineModel({ name: tmpdir(), system: () => ({ actors: {} }), properties: [] });`,
    );
    await expect(serveViewer([model])).rejects.toThrow(/disk\.model\.ts:1:\d+: .*node:os.*in the browser/);
  });

  it('runs as weft view until it is interrupted', async () => {
    const child = spawn(process.execPath, ['--import', 'tsx', 'sim/cli/main.ts', 'view', FAULTS, '--no-open']);
    try {
      const [url] = String(await once(child.stdout, 'data')).match(/http:\S+/);
      expect((await fetch(new URL('/changes', url))).status).toBe(200);
    } finally {
      child.kill('SIGINT');
    }
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});
