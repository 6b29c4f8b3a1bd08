// What the two notebooks on snapshots share.
import assert from 'node:assert/strict';
import { type CheckOptions, check } from '../../sim/check/check.ts';
import type { Params } from '../../sim/model/model.ts';
import type { Report } from '../../sim/model/report.ts';
import { configured, replayed, scenarioLink } from '../ask.ts';
import { figure, markdown } from '../runner/index.ts';
import { drawTimeline } from './timeline.ts';

export const saved = (name: string): string => `scenarios/snapshots/${name}.json`;

/** A search that ends, in a counterexample or with every state judged. */
export async function search(
  preset?: string,
  params: Params = {},
  only: string[] = [],
  options: CheckOptions = {},
): Promise<Report> {
  const report = await check(await configured('snapshots', { preset, params, only }), {
    probe: false,
    shrink: false,
    ...options,
  });
  assert(['holds', 'violated'].includes(report.verdict), `${preset} ${JSON.stringify(params)}: ${report.reason}`);
  return report;
}

export async function verdict(claim: string, preset: string, params: Params = {}): Promise<string> {
  return (await search(preset, params, [claim])).verdict;
}

/** A link to a scenario, once that has replayed as it expects. */
export async function link(name: string): Promise<string> {
  await replayed(saved(name));
  return scenarioLink(saved(name));
}

/** A question, and the search that answers it. Only one that fails has a scenario. */
export type Case = readonly [question: string, claim: string, preset: string, params: Params, scenario?: string];

export async function answers(cases: readonly Case[]): Promise<Record<string, string>[]> {
  const rows = [];
  for (const [question, claim, preset, params, scenario] of cases) {
    const report = await search(preset, params, [claim]);
    assert.equal(report.verdict, scenario ? 'violated' : 'holds', question);
    if (scenario) assert.equal((await replayed(saved(scenario))).scenario.expect?.violates, claim);
    const Answer = scenario
      ? `fails: ${scenarioLink(saved(scenario))}`
      : `holds, in ${report.states?.toLocaleString('en-US')} states`;
    rows.push({ Claim: `\`${claim}\``, When: question, Answer });
  }
  return rows;
}

/** Draws the directory through a scenario, and links to that. */
export async function timeline(scenario: string, name: string, title: string): Promise<void> {
  const { trace } = await replayed(saved(scenario));
  assert(trace, `${scenario} has no steps to draw.`);
  figure(name, title, drawTimeline(trace, title));
  markdown(`Scenario ${scenarioLink(saved(scenario))}.`);
}
