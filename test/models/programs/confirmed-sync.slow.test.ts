// Each finding about a sync stack once more without Weft: in real Node on loopback, and in real Chromium.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { findChromium, launch } from '../../viz/harness.ts';

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

test("a reset in the handshake ends a Node process that runs automerge-repo's client", async () => {
  const address = await listening(createServer().on('upgrade', (_, socket) => socket.resetAndDestroy()));
  const script = `import { Repo } from '@automerge/automerge-repo';
    import { WebSocketClientAdapter } from '@automerge/automerge-repo-network-websocket';
    new Repo({ network: [new WebSocketClientAdapter('ws://${address}')] });`;
  const running = promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { timeout: 50_000 });
  await expect(running).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/throw event\.error[\s\S]*read ECONNRESET/),
  });
}, 60_000);

const TAB = `import { IndexeddbPersistence } from 'y-indexeddb';
  import * as Y from 'yjs';
  const doc = new Y.Doc();
  const persistence = new IndexeddbPersistence('notes', doc);
  window.ready = persistence.whenSynced;
  window.notes = doc.getMap();
  // Holds up other transactions until it is released, as a slow disk would.
  window.holdStore = () => new Promise((holding) => {
    const store = persistence.db.transaction('updates', 'readwrite').objectStore('updates');
    (function spin() {
      if (!window.isReleased) store.count().onsuccess = () => spin(holding());
    })();
  });
  window.stored = () => new Promise((resolve) => {
    persistence.db.transaction('updates').objectStore('updates').count().onsuccess = () => resolve();
  });`;

test.skipIf(!findChromium())(
  'y-indexeddb loses an edit if its tab closes before the commit, and keeps one that is committed',
  async () => {
    const bundle = await build({ stdin: { contents: TAB, resolveDir: process.cwd() }, bundle: true, write: false });
    const address = await listening(
      createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end()),
    );
    const browser = await launch();
    onTestFinished(() => browser.close());
    const context = await browser.newContext();
    async function tab() {
      const page = await context.newPage();
      await page.goto(`http://${address}`);
      await page.addScriptTag({ content: bundle.outputFiles[0].text });
      await page.evaluate('ready.then(stored)');
      return page;
    }
    const [editor, other] = [await tab(), await tab()];
    await editor.evaluate("notes.set('early', true), stored()");
    await other.evaluate('holdStore()');
    expect(await editor.evaluate("notes.set('late', true), notes.toJSON()")).toEqual({ early: true, late: true });
    await editor.close();
    await other.evaluate('isReleased = true');
    expect(await (await tab()).evaluate('notes.toJSON()')).toEqual({ early: true });
  },
  120_000,
);
