import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readScenario } from '../../../sim/node/scenarios.ts';
import { causalPast, diagramOf } from '../../../sim/report/diagram/diagram.ts';
import { layOut, textWidth } from '../../../sim/report/diagram/layout.ts';
import { idleLanes, narrowed } from '../../../sim/report/diagram/narrow.ts';
import { shapesOf } from '../../../sim/report/diagram/scene.ts';
import { EXPORT_COLOURS } from '../../../sim/report/diagram/style.ts';
import { toSvg } from '../../../sim/report/export/svg.ts';
import { replay } from '../../../sim/trace/replay.ts';

async function traceOf(file, changes = {}) {
  const { scenario, loaded } = await readScenario(file);
  return (await replay(loaded.model, { ...scenario, ...changes })).trace;
}

const FAULTS = 'test/viz/fixtures/faults.json';
const faults = diagramOf(await traceOf(FAULTS));
const flagship = diagramOf(await traceOf('scenarios/marks/reanchor-straggler.json'));

describe('the space-time diagram', () => {
  it('follows a message through loss, resending and duplication', () => {
    expect(faults.legs.map(({ start, end, fate }) => [start, end, fate])).toEqual([
      [1, 2, 'dropped'],
      [4, 8, 'duplicated'],
      [4, 9, 'delivered'],
      [11, undefined, 'in-flight'],
    ]);
    expect(faults.partitions).toEqual([{ from: 0, to: 1, start: 5, end: 7 }]);
    expect(faults.nodes[3].called).toEqual([2]);
  });

  it('finds the causal past', () => {
    expect([...causalPast(flagship, 7)].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
    expect([...causalPast(flagship, 6)].sort()).toEqual([0, 6]);
  });

  it('keeps the captions of a lane apart', () => {
    const { places } = layOut(flagship);
    const clashes = places.filter((later, index) =>
      places.slice(1, index).some((earlier) => {
        const gap = later.x - earlier.x - (textWidth(later.caption) + textWidth(earlier.caption)) / 2;
        return earlier.y === later.y && earlier.captionBelow === later.captionBelow && gap < 0;
      }),
    );
    expect(clashes).toEqual([]);
  });

  it('draws, window by window, all that it draws whole', () => {
    const layout = layOut(faults);
    const keys = (left, right) => shapesOf({ layout, time: 6, left, right }).map(({ key }) => key);
    const windows = Array.from({ length: Math.ceil(layout.width / 100) }, (_, at) => keys(at * 100, at * 100 + 100));
    expect(new Set(windows.flat())).toEqual(new Set(keys(0, layout.width)));
    expect(windows[0].length).toBeLessThan(keys(0, layout.width).length / 2);
  });

  it('prints no label over another, and lays no long line on another, in a long trace', async () => {
    const layout = layOut(diagramOf(await traceOf('test/viz/fixtures/long.json')));
    const shapes = shapesOf({ layout, time: 260, left: 0, right: layout.width });
    const labels = shapes.filter(({ tag }) => tag === 'text');
    const overlap = (one, other) =>
      Math.abs(one.attributes.x - other.attributes.x) < (textWidth(one.text) + textWidth(other.text)) / 2 &&
      Math.abs(one.attributes.y - other.attributes.y) < 11;
    expect(labels.filter((one) => labels.some((other) => one !== other && overlap(one, other)))).toEqual([]);
    expect(labels.filter(({ text }) => text === 'straggler').length).toBeGreaterThan(0);
    const tracked = [...layout.courses].flatMap(([leg, { kind, offset }]) =>
      kind === 'track' ? { ...leg, track: `${leg.from + Math.sign(leg.to - leg.from) / 2} ${offset}` } : [],
    );
    const shares = (a, b) => a !== b && a.track === b.track && a.start < b.end && b.start < a.end;
    expect(tracked.filter((one) => tracked.some((other) => shares(one, other)))).toEqual([]);
  });

  it('turns a message in flight away from one that leaves the same step', async () => {
    const diagram = diagramOf(await traceOf('scenarios/two-phase/early-commit.json'));
    for (const room of [390, 834, 1400]) {
      const { courses, places, laneY } = layOut(diagram, room);
      const [{ reach }] = [...courses.values()].filter(({ kind }) => kind === 'open');
      const angles = [
        Math.atan2(places[5].y - places[4].y, places[5].x - places[4].x),
        Math.atan2((laneY[1] - laneY[0]) / 2, reach),
      ];
      expect(Math.abs(angles[0] - angles[1])).toBeGreaterThan(0.2);
    }
  });

  it('merges hidden lanes into one, and folds their steps', async () => {
    const whole = diagramOf(await traceOf('test/viz/fixtures/many.json'));
    const { lanes, nodes } = narrowed(whole, new Set([...idleLanes(whole), 'M8']));
    expect(lanes).toEqual(['C', 'M9', '8 others']);
    expect(nodes.flatMap(({ folded, lane }, at) => (folded ? [[at, lane]] : []))).toEqual([[3, 2]]);
  });

  it.each(['flaw-truncate-log', 'flaw-unlogged-report', 'flaw-clock-from-document'])(
    'names the property that %s is about',
    async (name) => {
      const file = `scenarios/workspace/${name}.json`;
      const { violates } = (await readScenario(file)).scenario.expect;
      expect(toSvg(await traceOf(file), name, violates).match(/>✕ ([\w-]+)</)[1]).toBe(violates);
    },
  );

  it('exports the parameters, a legend, and a lasso as the terminal words it', async () => {
    const svg = toSvg(await traceOf('scenarios/sweepers/both-yield.json'));
    for (const text of [
      'rule: &#34;both-yield',
      '>call<',
      'Back to step 1, for ever.',
      'swept is violated by this run',
    ])
      expect(svg).toContain(text);
  });

  it('exports a trace of no steps', async () => {
    expect(toSvg(await traceOf(FAULTS, { steps: [] }))).not.toMatch(/NaN|undefined|Infinity/);
  });

  it("exports in the viewer's colours", () => {
    const palette = readFileSync('viz/styles/palette.css', 'utf8');
    for (const [name, colour] of Object.entries(EXPORT_COLOURS))
      expect(palette).toContain(`--${name}: light-dark(${colour},`);
  });
});
