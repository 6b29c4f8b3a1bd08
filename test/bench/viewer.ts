import { median } from 'd3';
import type { Page } from 'playwright-core';
import { systemOf } from '../../sim/actors/xstate/assemble.ts';
import { SeededRandom } from '../../sim/kernel/seeded-random.ts';
import { configure } from '../../sim/model/configure.ts';
import type { Scenario, Step } from '../../sim/model/scenario.ts';
import { loadModel } from '../../sim/node/models.ts';
import { toScenario } from '../../sim/trace/replay.ts';
import { opened, Stage, showTab } from '../viz/harness.ts';

const [SHORT, LONG] = [200, 2000];
const LIMIT = 3;
const MOVES = 40;
const ROUNDS = 3;
/** Messages keep up with edits, and marks stay the rarer kind. */
const ODDS: Record<string, number> = { deliver: 1, insert: 0.2, delete: 0.15, propose: 0.2 };

/** Four replicas that keep editing and certifying cuts, so that the document grows with the trace. */
async function longRun(): Promise<Scenario> {
  const { model } = await loadModel('marks');
  const params = { replicas: 4, inserts: 200, deletes: 180, marks: 40, unmarks: 20, cuts: 50 };
  const configuration = configure(model, { params });
  const system = systemOf(configuration);
  const random = new SeededRandom(1, 1);
  const steps: Step[] = [];
  for (let state = system.initial, attempts = 0; steps.length < LONG; attempts++) {
    if (attempts > LONG * 200) throw new Error(`The run ended after ${steps.length} steps.`);
    const offer = random.pick(system.actionsIn(state));
    if (!random.chance(ODDS[offer.kind] ?? 0.04) || offer.movesIn(state).length === 0) continue;
    const move =
      offer.kind === 'deliver'
        ? offer.movesIn(state).find((next) => system.take(state, next))
        : random.pick(offer.movesIn(state));
    const taken = move && system.take(state, move);
    if (!taken) continue;
    state = taken.state;
    steps.push(move.step);
  }
  return toScenario(configuration, steps, null);
}

/** Milliseconds from each move of the slider until the diagram, the list and the panel are laid out. */
function scrub(page: Page, frames: readonly number[]): Promise<number[]> {
  return page.evaluate(async (targets) => {
    const slider = document.querySelector('.player input') as HTMLInputElement;
    const panels = document.querySelector('.panels') as HTMLElement;
    const costs: number[] = [];
    for (const target of targets) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      await new Promise((drawn) => {
        new MutationObserver((_, observer) => drawn(observer.disconnect())).observe(panels, { attributes: true });
        slider.value = String(target);
        slider.dispatchEvent(new Event('input'));
      });
      document.body.getBoundingClientRect();
      costs.push(performance.now() - start);
    }
    return costs;
  }, frames);
}

const MOTIONS: Record<string, (length: number, move: number) => number> = {
  'step by step': (length, move) => length - MOVES - 1 + move,
  dragging: (length, move) => Math.round((length * (move + 0.5)) / MOVES),
};

const stage = await Stage.start();
try {
  const run = await longRun();
  const pages = new Map<number, Page>();
  for (const length of [SHORT, LONG]) {
    const page = await stage.visit();
    const buffer = Buffer.from(JSON.stringify({ ...run, steps: run.steps?.slice(0, length) }));
    const start = performance.now();
    await page.getByLabel('Open…').setInputFiles({ name: 'run.json', mimeType: 'application/json', buffer });
    await opened(page);
    console.log(`${length} steps of marks open in ${((performance.now() - start) / 1000).toFixed(1)} s`);
    if ((await page.locator('.trouble').count()) > 0) throw new Error(await page.locator('.trouble').innerText());
    pages.set(length, page);
  }
  const tabs = await (pages.get(LONG) as Page).getByRole('tab').allInnerTexts();
  for (const tab of tabs.filter((label) => label !== 'Compare')) {
    for (const page of pages.values()) await showTab(page, tab);
    for (const [motion, frameOf] of Object.entries(MOTIONS)) {
      const costs: Record<number, number[]> = { [SHORT]: [], [LONG]: [] };
      for (let round = 0; round < ROUNDS; round++) {
        for (const [length, page] of pages) {
          costs[length].push(
            ...(await scrub(
              page,
              Array.from({ length: MOVES }, (_, move) => frameOf(length, move)),
            )),
          );
        }
      }
      const [short = 0, long = 0] = [median(costs[SHORT]), median(costs[LONG])];
      const ratio = long / short;
      console.log(
        `${tab}, ${motion}: ${short.toFixed(1)} ms at ${SHORT} steps, ${long.toFixed(1)} ms at ${LONG}: ` +
          `${ratio.toFixed(2)} times (${ratio <= LIMIT ? 'within' : 'OVER'} the limit of ${LIMIT})`,
      );
    }
  }
} finally {
  await stage.close();
}
