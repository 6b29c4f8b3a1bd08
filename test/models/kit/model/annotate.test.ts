import { expect, test } from 'vitest';
import { diagramOf, notesAt } from '../../../../sim/report/diagram/diagram.ts';
import { layOut } from '../../../../sim/report/diagram/layout.ts';
import { cutShapes } from '../../../../sim/report/diagram/overlays.ts';
import { shipped, traceOf } from '../../../viz/panels/traces.ts';

const drawn = async (scenario) => diagramOf(await traceOf(scenario));
const highlighted = ({ legs }) => legs.filter(({ highlight }) => highlight).map(({ label }) => label);

test('a cut runs through the reports, and the straggler that crosses it stands out', async () => {
  const diagram = await drawn(shipped('marks/reanchor-straggler'));
  expect(diagram.cuts).toEqual([
    {
      kind: 'cut',
      label: 'cut 1',
      description: expect.stringMatching(/^cut 1: .*; reported by A and B$/),
      at: 10,
      after: { A: 7, B: 8 },
    },
  ]);
  expect(highlighted(diagram)).toEqual(['A1 insert n']);
  expect(highlighted(await drawn(shipped('loro/cut-steps-back')))).toEqual(['B1 insert']);
});

test('after a crash of the certifier, a cut runs through the new reports, and nobody is awaited outside a round', async () => {
  const diagram = await drawn(shipped('marks/certifier-recovers'));
  expect(diagram.cuts.map(({ after }) => after)).toEqual([{ A: 7, B: 9 }]);
  expect([0, 5, 6, 16].map((at) => notesAt(diagram, at))).toEqual([
    [],
    ['cut 1: not certified yet; it waits for a report from B'],
    ['cut 1: not certified yet; it waits for a report from A and B'],
    ['cut 1: ops up to A1; reported by A and B'],
  ]);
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

test('says at each step who is a member, who holds up a cut, and what a cut contains', async () => {
  const diagram = await drawn(shipped('marks/fenced-and-back'));
  const labels = diagram.statuses.filter(({ actor }) => actor === 'B').map(({ label }) => label);
  expect(labels).toEqual([
    'member, term 1',
    'member, term 1, away',
    'being fenced off, away',
    'fenced off, away',
    'fenced off',
    'joining for term 2',
    'member, term 2',
  ]);
  expect(diagram.outages).toEqual([]);
  expect([6, 16].map((at) => notesAt(diagram, at))).toEqual([
    ['cut 1: not certified yet; it waits for a report from B'],
    ['cut 3: ops up to A1; reported by A; admits B', 'cut 2: ops up to A1; reported by A; without B'],
  ]);
});

test.each(['accept-fenced-ops', 'no-terms', 'no-catch-up'])(
  'draws no cut of %s through a lane that it leaves out',
  async (name) => {
    const diagram = await drawn(shipped(`marks/${name}`));
    const layout = layOut(diagram);
    const lines = cutShapes({ layout, time: 0, left: 0, right: layout.width }).filter(({ tag }) => tag === 'path');
    const crossed = lines.map(({ attributes }) => {
      const strokes = attributes.d
        .split('M')
        .slice(1)
        .map((stroke) => stroke.split('L').map((point) => Number(point.split(' ')[1])));
      return diagram.lanes.filter((_, lane) =>
        strokes.some((ys) => ys[0] < layout.laneY[lane] && layout.laneY[lane] < ys.at(-1)),
      );
    });
    expect(crossed).toEqual(diagram.cuts.map(({ after }) => Object.keys(after).sort()));
    expect(diagram.cuts[0].description).toContain('without');
  },
);
