// Usage: tsx test/bench/programs.ts. Two writers and a reader of automerge-repo on its NodeFS adapter, and then the
// cases of test/cases/scale.
import { check } from '../../sim/api.ts';
import { loadCode } from '../../sim/node/programs/load.ts';
import { defineProgramModel } from '../../sim/programs.ts';
import { runningAgainAtEachMiss } from './programs/from-the-start.ts';
import { benchScale, secondsSince } from './programs/scale.ts';
import { findByScheduler } from './programs/scheduler.ts';

const code = new URL('../../models/programs/automerge-repo/load-race.app.ts', import.meta.url);
const SEEDS = [1, 2, 3, 4, 5];

async function prepared(liveInstances?: number) {
  const processes = { writer: 'write', other: 'write', reader: 'read' };
  const model = defineProgramModel({ name: 'load-race', code, setup: 'seed', processes, liveInstances });
  await model.prepare?.();
  return model;
}

async function timed<TResult>(job: () => Promise<TResult>): Promise<[seconds: number, TResult]> {
  const start = process.cpuUsage();
  const result = await job();
  return [secondsSince(start), result];
}

const row = (what: string, seconds: number, rest: string): void =>
  console.log(`${what.padEnd(52)}${seconds.toFixed(2).padStart(7)} s  ${rest}`);

// The race is left unjudged, so that the search goes through every state within the bound.
const whole = { only: ['no-deadlock'], maxPreemptions: 1 };
const [live, fromStart] = [await prepared(), await prepared(0)];
// Once unmeasured, so that no row pays for the compiler.
await check(live, { ...whole, maxPreemptions: 0 });
const [liveSeconds, { states }] = await timed(() => check(live, whole));
const peak = Math.round(process.resourceUsage().maxRSS / 1024);
row('A search, going on from live instances', liveSeconds, `${states} states, ${peak} MB at its peak`);
const longer = (seconds: number): string => `${(seconds / liveSeconds).toFixed(1)} times as long`;
const [uncached] = await timed(() => check(fromStart, whole));
row('  with no live instances', uncached, longer(uncached));
const loaded = await loadCode(code);
const [plainest] = await timed(() => runningAgainAtEachMiss(fromStart, loaded, (model) => check(model, whole)));
row('  running again from the start at each miss', plainest, longer(plainest));

let firstSeconds: number | undefined;
const started = process.cpuUsage();
// Shrinking is announced as soon as there is a counterexample.
function onProgress({ phase }): void {
  if (phase === 'shrink') firstSeconds ??= secondsSince(started);
}
const [findSeconds, { counterexample, foundBy }] = await timed(() => check(live, { onProgress }));
row('Weft finds, shrinks and replays the race', findSeconds, `${counterexample?.steps?.length} steps`);
row('  of which the first counterexample', firstSeconds as number, `found by the ${foundBy}`);
await findByScheduler(0);
const finds = [];
for (const seed of SEEDS) finds.push(await timed(() => findByScheduler(seed)));
const [seconds, { runs, steps }] = finds.sort(([first], [second]) => first - second)[SEEDS.length >> 1];
row(
  `fc.scheduler finds it (median of ${SEEDS.length} seeds)`,
  seconds,
  `${runs} runs, ${steps} whole calls, not shrunk`,
);

await benchScale();
