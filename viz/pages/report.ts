import { html, nothing, type TemplateResult } from 'lit-html';
import type { Progress, PropertyReport, Report, Verdict } from '../../sim/model/report.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import {
  caveats,
  conclusion,
  counterexampleIn,
  effort,
  PHASES,
  reductionOf,
  standing,
} from '../../sim/present/wording.ts';

const VERDICTS: Record<Verdict, { sign: string; tone: string; text: string }> = {
  holds: { sign: '✓', tone: 'good', text: 'Holds' },
  violated: { sign: '✕', tone: 'bad', text: 'Violated' },
  'not-found': { sign: '○', tone: 'accent', text: 'No violation found' },
  inconclusive: { sign: '?', tone: 'warn', text: 'Inconclusive' },
};

function figures(entries: Record<string, number | undefined>): TemplateResult {
  const known = Object.entries(entries).filter(([, value]) => value !== undefined);
  return html`<dl class="figures">
    ${known.map(([name, value]) => html`<div><dt class="muted">${name}</dt><dd>${value?.toLocaleString('en')}</dd></div>`)}
  </dl>`;
}

function figuresOf(progress: Progress): Record<string, number | undefined> {
  if (progress.phase === 'shrink') return { steps: progress.scenario.steps?.length, attempts: progress.tries };
  if (progress.phase !== 'search') return { runs: progress.runs, failed: progress.failedRuns, steps: progress.steps };
  const { states, statesPerSecond, depth, queue } = progress;
  return { states, 'a second': Math.round(statesPerSecond), depth, queued: queue };
}

export function progressView(progress: Progress | undefined): TemplateResult {
  return html`<h2>${progress ? PHASES[progress.phase] : 'Starting'}…</h2>
    <progress aria-label="Running"></progress>
    ${progress ? figures(figuresOf(progress)) : nothing}`;
}

function propertyRow(property: PropertyReport, report: Report): TemplateResult {
  const { sign, tone } = VERDICTS[property.verdict];
  return html`<tr>
    <th scope="row">${property.name}</th>
    <td class="muted">${property.kind}</td>
    <td><span class="chip ${tone}">${sign} ${standing(property, report)}</span></td>
  </tr>`;
}

function meaningOf(report: Report): string {
  const { properties, counterexample } = report;
  if (!counterexample) return conclusion(report).replace(/^./, (first) => first.toUpperCase());
  const name = counterexample.expect?.violates;
  const summary = properties.find((property) => property.name === name)?.explanation?.split('\n')[0];
  return `${counterexampleIn(counterexample.steps?.length ?? 0, report)}. It violates ${name}. ${summary ?? ''}`;
}

export function reportView(report: Report, open: (scenario: Scenario) => void): TemplateResult {
  const { sign, tone, text } = VERDICTS[report.verdict];
  const { counterexample, states, depth, runs, failedRuns, stats, foundBy } = report;
  const [reduction, ...reasons] = reductionOf(report);
  const searched = foundBy === 'probe' ? {} : { states, depth };
  return html`<h2 class=${tone}>${sign} ${text}</h2>
    <p>${meaningOf(report)}</p>
    ${caveats(report).map((caveat) => html`<p>${caveat}</p>`)}
    ${counterexample ? html`<button class="primary" @click=${() => open(counterexample)}>Open the counterexample</button>` : nothing}
    ${figures({ ...searched, runs, failed: failedRuns, seconds: Math.round(report.seconds * 10) / 10 })}
    <table aria-label="Properties">${report.properties.map((property) => propertyRow(property, report))}</table>
    <p class="muted">${effort(report)} ${reduction}</p>
    ${reasons.length > 0 ? html`<details><summary>About the reduction</summary>${reasons.map((reason) => html`<p>${reason}</p>`)}</details>` : nothing}
    ${Object.keys(stats).length > 0 ? html`<details><summary>The model's counters</summary>${figures(stats)}</details>` : nothing}`;
}
