import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readScenario } from '../../../sim/node/scenarios.ts';
import { causalPast, diagramOf } from '../../../sim/present/diagram/diagram.ts';
import { layOut, textWidth } from '../../../sim/present/diagram/layout.ts';
import { shapesOf } from '../../../sim/present/diagram/scene.ts';
import { EXPORT_COLOURS } from '../../../sim/present/diagram/style.ts';
import { toSvg } from '../../../sim/present/export/svg.ts';
import { replay } from '../../../sim/scenario/replay.ts';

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

  it('exports a trace of no steps', async () => {
    expect(toSvg(await traceOf(FAULTS, { steps: [] }))).not.toMatch(/NaN|undefined|Infinity/);
  });

  it("exports in the viewer's colours", () => {
    const palette = readFileSync('viz/styles/palette.css', 'utf8');
    for (const [name, colour] of Object.entries(EXPORT_COLOURS))
      expect(palette).toContain(`--${name}: light-dark(${colour},`);
  });
});
