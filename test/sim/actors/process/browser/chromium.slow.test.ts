// IndexedDB and Web Locks against two tabs of a real Chromium. After each command, both must have had the same events.
// WEFT_SEED and WEFT_SYSTEMS set the first seed and the number of sequences.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { always, simulate } from '../../../../../sim/api.ts';
import { findChromium, launch } from '../../../../viz/harness.ts';
import { modelOf } from '../harness.ts';
import { commandsFrom, interpreter } from './commands.ts';

const SEEDS = Array.from(
  { length: Number(process.env.WEFT_SYSTEMS ?? 3) },
  (_, nth) => Number(process.env.WEFT_SEED ?? 1) + nth,
);
const COMMANDS = 50;
const TABS = ['a', 'b'];

/** By tab, the events after each command. */
async function underWeft(commands, seed) {
  const source = `export async function main({ id, idle }) {
      const tab = (${interpreter})('db ${seed}', () => process.exit(0));
      const events = [];
      for (const [at, command] of ${JSON.stringify(commands)}.entries()) {
        if (command.tab === id) tab.run(command, at);
        if (command.tab === id && command.kind === 'die') break;
        await idle();
        events.push(tab.take());
      }
      return events;
    }`;
  const events = {};
  const note = always('note', (state) => {
    for (const tab of TABS) events[tab] = state.actor(tab).context.value ?? events[tab];
    return true;
  });
  const processes = Object.fromEntries(TABS.map((tab) => [tab, { run: 'main', tab: true }]));
  const model = modelOf(source, { processes, properties: [note], bounds: { calls: 5000 } });
  const report = await simulate(model, { runs: 1, seed, shrink: false });
  expect(report.properties.flatMap(({ explanation }) => explanation ?? [])).toEqual([]);
  return events;
}

describe.skipIf(!findChromium())('two tabs', () => {
  const server = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end());
  let browser: Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => {
    [browser] = await Promise.all([launch(), once(server.listen(0, '127.0.0.1'), 'listening')]);
  });
  afterAll(async () => {
    server.close();
    await browser.close();
  });

  test.each(SEEDS)('do under Weft as in Chromium, with seed %i', async (seed) => {
    const commands = commandsFrom(seed, COMMANDS);
    const expected = await underWeft(commands, seed);
    expect(expected.a.flat().length + expected.b.flat().length).toBeGreaterThan(COMMANDS / 2);
    const context = await browser.newContext();
    const pages = { a: await context.newPage(), b: await context.newPage() };
    for (const page of Object.values(pages)) {
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      await page.evaluate(`const spin = (store) => { window.isDying = true; store.count().onsuccess = () => spin(store); };
        window.tab = (${interpreter})('db ${seed}', spin)`);
    }
    for (const [at, command] of commands.entries()) {
      await pages[command.tab].evaluate(([one, index]) => window.tab.run(one, index), [command, at]);
      if (command.kind === 'die') {
        await pages.b.waitForFunction(() => window.isDying, null, { polling: 20 });
        await pages.b.close();
      }
      for (const tab of TABS.filter((one) => !pages[one].isClosed())) {
        // A real tab cannot tell that all is at rest. It waits for as many events as Weft had, and any more show later.
        const real = await pages[tab].evaluate(async (count) => {
          await Promise.all([navigator.locks.query(), indexedDB.databases()]);
          for (let tries = 0; window.tab.count() < count && tries < 1000; tries++)
            await new Promise((go) => setTimeout(go, 10));
          return window.tab.take();
        }, expected[tab][at].length);
        expect(expected[tab][at], `${tab} after ${at}: ${JSON.stringify(command)}`).toEqual(real);
      }
    }
    await context.close();
  });
});
