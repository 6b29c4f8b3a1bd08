import { expect, test } from 'vitest';
import { emit, setup } from 'xstate';
import { call, check, defineModel } from '../../../sim/api.ts';
import { DEVICES } from '../../../sim/devices/registry.ts';
import { configure } from '../../../sim/model/configure.ts';
import { describeStep, disk, program, store } from '../../../sim/programs.ts';
import { recordTrace } from '../../../sim/trace/record.ts';
import { written } from '../actors/process/harness.ts';

const app = program(
  written(`import fs from 'node:fs';
    export async function seed() { fs.writeFileSync('/old', ''); await new Promise((go) => setTimeout(go, 70)); }
    export const age = () => fs.promises.stat('/old').then(({ mtimeMs }) => Date.now() - mtimeMs);
    export const make = () => fs.promises.mkdir('/d');`),
);

const modelOf = (actors) =>
  defineModel({
    name: 'devices',
    prepare: app.prepare,
    system: () => ({ actors: actors() }),
    properties: [],
    describe: describeStep,
  });

async function lastFrame(actors, steps) {
  await app.prepare();
  return recordTrace(configure(modelOf(actors), {}), steps).frames.at(-1);
}

test('no two devices have a call or a routine of the same name', () => {
  const names = DEVICES.flatMap(({ calls, routines = {} }) => [...new Set([...calls, ...Object.keys(routines)])]);
  expect(names).toEqual([...new Set(names)]);
});

test('given only the volume of a setup, the clock goes on from where the setup ended', async () => {
  const actors = () => ({ p: app.process('age'), disk: disk({ volume: app.setup('seed').volume }) });
  const { state } = await lastFrame(actors, [
    { actor: 'p', do: 'stat', with: { path: '/old' } },
    { actor: 'p', do: 'readClock' },
  ]);
  expect(state.actor('p').context.value).toBe(70);
});

const twoComputers = () => ({
  p: app.process('make'),
  q: app.process('make'),
  far: app.process('make', { disk: 'other' }),
  disk: disk({ powerLosses: 1, stallMs: 5 }),
  other: disk(),
});

test('the host and the disk take a power loss together, and another computer goes on', async () => {
  const { state, sentence } = await lastFrame(twoComputers, [
    { actor: 'p', do: 'mkdir', with: { path: '/d' } },
    { actor: 'disk', do: 'powerLoss', with: { kept: { '/': 0 } } },
  ]);
  expect(sentence).toBe('The power fails: /d is gone');
  expect(['p', 'q', 'far'].map((id) => state.actor(id).value)).toEqual(['returned', 'killed', 'running']);
});

test('a stall moves the clock of its own computer only', async () => {
  const { state, sentence } = await lastFrame(twoComputers, [{ actor: 'disk', do: 'stall' }]);
  expect(sentence).toBe('The computer stands still for 5 ms');
  expect(state.actor('p').context.now - state.actor('far').context.now).toBe(5);
});

test("a machine's call that belongs to another device is refused", async () => {
  const caller = setup({}).createMachine({ entry: emit(call('store', { type: 'request', call: 'mkdir', path: '/' })) });
  await expect(check(modelOf(() => ({ caller, store: store() })))).rejects.toThrow('"mkdir" is none of get, put');
});
