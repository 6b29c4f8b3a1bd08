import { html, nothing, type TemplateResult } from 'lit-html';
import type { Progress, PropertyReport, Report, Verdict } from '../../sim/model/report.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import { count } from '../text.ts';

const VERDICTS: Record<Verdict, { sign: string; tone: string; text: string }> = {
  holds: { sign: '✓', tone: 'good', text: 'Holds' },
  violated: { sign: '✕', tone: 'bad', text: 'Violated' },
  'not-found': { sign: '○', tone: 'accent', text: 'No violation found' },
  inconclusive: { sign: '?', tone: 'warn', text: 'Inconclusive' },
};

const PHASES = { probe: 'Probing with random runs', search: 'Searching', simulate: 'Simulating', shrink: 'Shrinking' };

function figures(entries: Record<string, number | undefined>): TemplateResult {
  const known = Object.entries(entries).filter(([, value]) => value !== undefined);
  return html`<dl class="figures">
    ${known.map(([name, value]) => html`<div><dt class="muted">${name}</dt><dd>${value?.toLocaleString('en')}</dd></div>`)}
  </dl>`;
}

function figuresOf(progress: Progress): Record<string, number | undefined> {
  if (progress.phase === 'shrink') return { steps: progress.scenario.steps?.length };
  if (progress.phase !== 'search') return { runs: progress.runs, failed: progress.failedRuns, steps: progress.steps };
  const { states, statesPerSecond, depth, queue } = progress;
  return { states, 'a second': Math.round(statesPerSecond), depth, queued: queue };
}

export function progressView(progress: Progress | undefined): TemplateResult {
  return html`<h2>${progress ? PHASES[progress.phase] : 'Starting'}…</h2>
    <progress aria-label="Running"></progress>
    ${progress ? figures(figuresOf(progress)) : nothing}`;
}

function propertyRow({ name, kind, verdict }: PropertyReport): TemplateResult {
  const { sign, tone } = VERDICTS[verdict];
  const witness = verdict === 'holds' ? 'witnessed' : 'no witness';
  const text = kind === 'sometimes' ? witness : verdict.replace('-', ' ');
  return html`<tr><th scope="row">${name}</th><td class="muted">${kind}</td><td><span class="chip ${tone}">${sign} ${text}</span></td></tr>`;
}

function meaningOf({ verdict, reason, properties, counterexample, shrunkFrom }: Report): string | undefined {
  if (verdict === 'holds') return 'The search was complete: every reachable state was judged.';
  if (verdict === 'not-found') return 'Random runs are no proof. Check the model to search every state.';
  if (verdict === 'inconclusive') return reason;
  const name = counterexample?.expect?.violates;
  const summary = properties.find((property) => property.name === name)?.explanation?.split('\n')[0];
  const shrunk = shrunkFrom === undefined ? '' : `, shrunk from ${shrunkFrom}`;
  return `${name} breaks in ${count(counterexample?.steps?.length ?? 0, 'step')}${shrunk}. ${summary ?? ''}`;
}

export function reportView(report: Report, open: (scenario: Scenario) => void): TemplateResult {
  const { sign, tone, text } = VERDICTS[report.verdict];
  const { counterexample, states, depth, runs, failedRuns, neverFired = [], notes = [], stats, reduction } = report;
  return html`<h2 class=${tone}>${sign} ${text}</h2>
    <p>${meaningOf(report)}</p>
    ${notes.map((note) => html`<p>${note}</p>`)}
    ${counterexample ? html`<button class="primary" @click=${() => open(counterexample)}>Open the counterexample</button>` : nothing}
    ${figures({ states, depth, runs, failed: failedRuns, seconds: Math.round(report.seconds * 10) / 10 })}
    <table aria-label="Properties">${report.properties.map(propertyRow)}</table>
    ${reduction && reduction.applied !== 'none' ? html`<p class="muted">Reduction: ${reduction.applied}.</p>` : nothing}
    ${neverFired.length > 0 ? html`<p class="muted">Never taken: ${neverFired.join(', ')}.</p>` : nothing}
    ${Object.keys(stats).length > 0 ? html`<details><summary>The model's counters</summary>${figures(stats)}</details>` : nothing}`;
}
