import { html, nothing, type TemplateResult } from 'lit-html';
import type { Progress, Scenario, Verdict } from '../../sim/viewer.ts';
import { PHASES } from '../../sim/viewer.ts';
import type { CheckResponse } from '../worker/answer.ts';

const VERDICTS: Record<Verdict, { sign: string; tone: string; text: string }> = {
  holds: { sign: '✓', tone: 'good', text: 'Holds' },
  violated: { sign: '✕', tone: 'bad', text: 'Violated' },
  'not-found': { sign: '○', tone: 'accent', text: 'No violation found' },
  inconclusive: { sign: '?', tone: 'warn', text: 'Inconclusive' },
};

const ESCAPE = '\u001b[';
/** The terminal's codes: each sets the weight or the colour, until the next for the same. */
const WEIGHTS: Record<string, string> = { 1: 'strong', 2: 'muted', 22: '' };
const COLOURS: Record<string, string> = { 31: 'bad', 32: 'good', 33: 'warn', 39: '' };

function painted(text: string, green: boolean): TemplateResult[] {
  let [weight, colour] = ['', ''];
  return `22m${text}`.split(ESCAPE).map((part) => {
    const end = part.indexOf('m');
    [weight, colour] = [WEIGHTS[part.slice(0, end)] ?? weight, COLOURS[part.slice(0, end)] ?? colour];
    return html`<span class="${weight} ${colour === 'good' && !green ? '' : colour}">${part.slice(end + 1)}</span>`;
  });
}

function figuresOf(progress: Progress): Record<string, number | undefined> {
  if (progress.phase === 'shrink') return { steps: progress.scenario.steps?.length, attempts: progress.tries };
  if (progress.phase !== 'search') return { runs: progress.runs, failed: progress.failedRuns, steps: progress.steps };
  const { states, statesPerSecond, depth, queue, preemptions } = progress;
  const grade = preemptions !== undefined && { 'complete up to preemptions': preemptions };
  return { states, 'a second': Math.round(statesPerSecond), depth, queued: queue, ...grade };
}

export function progressView(progress: Progress | undefined): TemplateResult {
  const figures = Object.entries(progress ? figuresOf(progress) : {});
  return html`<h2>${progress ? PHASES[progress.phase] : 'Starting'}…</h2>
    <progress aria-label="Running"></progress>
    <dl class="figures">
      ${figures.map(([name, value]) => html`<div><dt class="muted">${name}</dt><dd>${value?.toLocaleString('en')}</dd></div>`)}
    </dl>`;
}

/** The verdict, over the very report that the command line prints. Nothing in it is green unless all is well. */
export function answerView(
  { verdict, text, scenario, cancelled, seconds = 0 }: CheckResponse,
  open: (scenario: Scenario) => void,
): TemplateResult {
  const label = verdict ? 'Open the counterexample' : 'Open these steps';
  const button = scenario
    ? html`<button type="button" class="primary" @click=${() => open(scenario)}>${label}</button>`
    : nothing;
  if (!verdict) return html`<p class="problem">${text}</p>${button}`;
  const { sign, tone, text: title } = VERDICTS[verdict];
  return html`<h2 class=${tone}>${sign} ${title}</h2>
    ${cancelled ? html`<p class="chip warn">Cancelled: the counts and the shrinking go only as far as it had got.</p>` : nothing}
    ${button}
    <pre class="report">${painted(text, verdict === 'holds')}</pre>
    <p class="muted">Took ${seconds.toFixed(1)} s.</p>`;
}
