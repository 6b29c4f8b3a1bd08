import { afterEach, expect, test, vi } from 'vitest';
import { connections } from '../../../sim/devices/connections/connections.ts';
import { channels } from '../../../sim/devices/origin/channels.ts';
import { databases } from '../../../sim/devices/origin/databases.ts';
import { localStorage } from '../../../sim/devices/origin/local-storage.ts';
import { locks } from '../../../sim/devices/origin/locks.ts';
import { modelOf, search } from '../actors/process/harness.ts';
import { seenBy } from '../explore/search/depth-first/programs.ts';
import { configured, generated } from './programs.ts';

const COUNT = Number(process.env.WEFT_SYSTEMS ?? 18);
const SEED = Number(process.env.WEFT_SEED ?? 1);
const MAX_STATES = 1500;

afterEach(() => vi.restoreAllMocks());

test('generated clients, servers and tabs end in the same ways with footprints as without, within a bound too', async () => {
  const tally = { compared: 0, reduced: 0, racy: 0 };
  for (let seed = SEED; seed < SEED + COUNT; seed++) {
    const { processes, params } = generated(seed);
    const shown = `seed ${seed}: ${JSON.stringify({ params, processes }, null, 2)}`;
    const configuration = await configured(processes, params);
    // No run has so many preemptions. Unlike the breadth-first search, this one stops without looking for a reason.
    const full = await seenBy(configuration, 'none', { maxStates: MAX_STATES, maxPreemptions: 1e9 });
    if (!full.isComplete) continue;
    const reduced = await seenBy(configuration, 'auto');
    expect(reduced.notes.join(), shown).toContain('footprints do not conflict');
    expect.soft(reduced.signals, shown).toEqual(full.signals);
    const maxPreemptions = seed % 5 === 0 ? 2 : seed % 5 === 1 ? 0 : 1;
    const bounded = await seenBy(configuration, 'none', { maxPreemptions });
    expect.soft((await seenBy(configuration, 'auto', { maxPreemptions })).signals, shown).toEqual(bounded.signals);
    tally.compared++;
    tally.reduced += Number(reduced.states < full.states);
    tally.racy += Number(full.signals.length > 1);
  }
  for (const [name, count] of Object.entries(tally)) expect(count, name).toBeGreaterThan(COUNT / 4);
}, 3_600_000);

test.each([
  ['connections', connections, 'listen(81, () => {})', 'listen(81, () => {})'],
  ['channels', channels, "join('a').postMessage(1)", "void join('a')"],
  [
    'locks',
    locks,
    "void navigator.locks.request('a', () => new Promise(() => {}))",
    '(await navigator.locks.query()).held.length',
  ],
  ['localStorage', localStorage, "localStorage.setItem('b', 1)", 'localStorage.length'],
  ['databases', databases, "await settled(indexedDB.deleteDatabase('a'))", 'await indexedDB.databases()'],
])('that comparison catches a wrong footprint of %s', async (_, device, ...bodies) => {
  const configuration = await configured(bodies.map((body) => ({ body, waits: true })));
  const { signals } = await seenBy(configuration, 'none');
  expect((await seenBy(configuration, 'auto')).signals).toEqual(signals);
  vi.spyOn(device, 'footprint').mockReturnValue({});
  expect((await seenBy(configuration, 'auto')).signals.length).toBeLessThan(signals.length);
});

test('the plain schedule delivers messages in one order, and another order costs a preemption', async () => {
  const source = `import http from 'node:http';
    const heard = [];
    export function serve() {
      http.createServer(({ url }, response) => response.end(String(heard.push(url)))).listen(81);
    }
    export const ask = async () => Promise.all(['a', 'b'].map(async (path) => (await fetch('http://host:81/' + path)).text()));
    export const verify = ({ results }) => results.client.value.join() === '1,2';`;
  const model = modelOf(source, {
    processes: { server: { run: 'serve', server: true }, client: 'ask' },
    verify: 'verify',
  });
  expect((await search(model, {}, { maxPreemptions: 0 })).verdict).toBe('not-found');
  expect((await search(model, {}, { maxPreemptions: 1 })).verdict).toBe('violated');
});
