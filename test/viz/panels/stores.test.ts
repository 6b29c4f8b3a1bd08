import { expect, test } from 'vitest';
import { configure } from '../../../sim/model/configure.ts';
import { recordTrace } from '../../../sim/trace/record.ts';
import source from '../../../viz/panels/stores/stores.source.ts';
import { modelOf, search } from '../../sim/actors/process/harness.ts';

test("the panel shows each host's stores, and marks what a step has changed", async () => {
  const model = modelOf(
    `export function store() {
      const request = indexedDB.open('db');
      request.onupgradeneeded = () => request.result.createObjectStore('notes').put({ text: '<b>' }, 1);
    }
    export const remember = () => localStorage.setItem('theme', 'dark');
    export const verify = () => false;`,
    {
      processes: { a: { run: 'store', tab: true }, b: { run: 'remember', tab: true, host: 'phone' } },
      verify: 'verify',
    },
  );
  const { steps } = (await search(model)).counterexample;
  const trace = recordTrace(configure(model, {}), steps);
  expect(source.compute(trace, steps.length)).toMatchObject([
    { host: 'The default host', stores: [{ title: 'db / notes', rows: [{ key: '1', value: '{text: "<b>"}' }] }] },
    { host: 'phone', stores: [{ title: 'localStorage', rows: [{ key: 'theme', value: 'dark', change: undefined }] }] },
  ]);
  const [, phone] = source.compute(trace, steps.findIndex((step) => step.do === 'setItem') + 1);
  expect(phone.stores[0].rows[0].change).toBe('changed');
});
