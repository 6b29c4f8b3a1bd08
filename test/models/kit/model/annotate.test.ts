import { expect, test } from 'vitest';
import { diagramOf } from '../../../../sim/report/diagram/diagram.ts';
import { shipped, traceOf } from '../../../viz/panels/traces.ts';

const drawn = async (scenario) => diagramOf(await traceOf(scenario));
const highlighted = ({ legs }) => legs.filter(({ highlight }) => highlight).map(({ label }) => label);

test('a cut runs through the reports, and the straggler that crosses it stands out', async () => {
  const diagram = await drawn(shipped('marks/reanchor-straggler'));
  expect(diagram.cuts).toEqual([{ kind: 'cut', label: 'cut 1', at: 10, after: { A: 7, B: 8 } }]);
  expect(highlighted(diagram)).toEqual(['A1 insert n']);
  expect(highlighted(await drawn(shipped('loro/cut-steps-back')))).toEqual(['B1 insert']);
});

test('with no certifier, a cut is on one lane', async () => {
  const { cuts } = await drawn(shipped('marks/reanchor-stability-diverges'));
  expect(cuts.map(({ after }) => Object.keys(after).length)).toEqual([1]);
});

test('a crash is an outage, of a replica or of a process', async () => {
  expect((await drawn(shipped('workspace/flaw-truncate-log'))).outages).toEqual([
    { kind: 'outage', actor: 'A', label: 'crash', from: 16, until: 19 },
  ]);
  const steps = ['list', 'crash'].map((action) => ({ actor: 'P', do: action }));
  const params = { processes: [{ role: 'sweep' }], faults: ['crash'] };
  expect((await drawn({ model: 'snapshots', params, steps })).outages).toEqual([
    { kind: 'outage', actor: 'P', label: 'crash', from: 2 },
  ]);
});

test("an annotation outside the run is the model's error", async () => {
  const trace = await traceOf(shipped('marks/reanchor-straggler'));
  const model = { name: 'mine', annotate: () => [{ kind: 'outage', actor: 'Z', label: 'down', from: 1 }] };
  expect(() => diagramOf({ ...trace, configuration: { ...trace.configuration, model } })).toThrow(
    'The annotations of model mine: the run has no frame 1 of "Z".',
  );
});
