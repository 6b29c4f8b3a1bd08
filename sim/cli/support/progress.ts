import { count } from '../../model/printable.ts';
import type { Progress } from '../../model/report.ts';
import { PHASES, percent } from '../../report/wording.ts';

const REDRAW_MILLISECONDS = 100;
const LOG_MILLISECONDS = 10_000;

function roughTime(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function describeProgress(progress: Progress): string {
  if (progress.phase === 'shrink') {
    const steps = count(progress.scenario.steps?.length ?? 0, 'step');
    return `${PHASES.shrink}: ${steps}, after ${count(progress.tries, 'attempt')}`;
  }
  if (progress.phase === 'search') {
    const { states, statesPerSecond, depth, queue, memoryBytes, parts, preemptions } = progress;
    const [rate, queued, megabytes] = [statesPerSecond, queue, memoryBytes / 2 ** 20].map((amount) =>
      Math.round(amount).toLocaleString('en'),
    );
    if (parts) {
      const left = parts.secondsLeft === undefined ? '' : `, about ${roughTime(parts.secondsLeft)} left`;
      return `${parts.done} of ${parts.all} parts, ${percent(parts.share)}${left}; ${count(states, 'state')}, ${rate}/s, ${megabytes} MB`;
    }
    const grade = preemptions === undefined ? '' : `; complete up to ${count(preemptions, 'preemption')}`;
    return `${count(states, 'state')}, ${rate}/s, depth ${depth}, queue ${queued}, ${megabytes} MB${grade}`;
  }
  const { phase, runs, steps, failedRuns } = progress;
  return `${PHASES[phase]}: ${count(runs, 'run')}, ${count(steps, 'step')}, ${failedRuns} failed`;
}

/** One line that is redrawn on a terminal. Anywhere else, a plain line now and then. */
export async function progressLine(stream: NodeJS.WriteStream): Promise<{ show(text: string): void; clear(): void }> {
  const isLive = stream.isTTY && process.env.TERM !== 'dumb';
  const live = isLive ? (await import('log-update')).createLogUpdate(stream, { showCursor: true }) : undefined;
  let shownAt = performance.now();
  return {
    show(text) {
      if (performance.now() - shownAt < (live ? REDRAW_MILLISECONDS : LOG_MILLISECONDS)) return;
      shownAt = performance.now();
      if (live) live(text);
      else stream.write(`${text}\n`);
    },
    clear: () => live?.clear(),
  };
}
