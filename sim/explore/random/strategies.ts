import type { Move } from '../../kernel/actions.ts';
import type { ActionName } from '../../model/workload.ts';
import type { Run } from './run.ts';

export const STRATEGIES = ['random', 'pct', 'swarm'] as const;

export type Strategy = (typeof STRATEGIES)[number];

type Weight = (action: ActionName) => number;

/** Drives a run for at most `steps` steps. */
type Driver = (run: Run, weight: Weight, steps: number) => void;

/** Draws a key's value when it is first asked for, as a run does not know its actions beforehand. */
function drawnOnce<TValue>(draw: () => TValue): (key: string) => TValue {
  const values = new Map<string, TValue>();
  return (key) => values.get(key) ?? (values.set(key, draw()).get(key) as TValue);
}

const random: Driver = (run, weight, steps) => {
  while (!run.over && run.outcome.steps < steps && run.takeWeighted(weight));
};

/** Paces differ by powers of two. At the widest spread, kinds of action all but take turns. */
const SWARM = { switchedOff: 0.15, cutShort: 0.15, kindOctaves: [2, 4, 8], actorOctaves: 2 };

/** Each run has a character of its own: some kinds of action are off, and kinds and actors go at different paces. */
const swarm: Driver = (run, weight, steps) => {
  const paceWithin = (octaves: number) => (): number => 2 ** run.random.int(-octaves, octaves);
  const isOff = drawnOnce(() => run.random.chance(SWARM.switchedOff));
  const paceOfKind = drawnOnce(paceWithin(run.random.pick(SWARM.kindOctaves)));
  const paceAtActor = drawnOnce(() => drawnOnce(paceWithin(SWARM.actorOctaves)));
  const swarmed: Weight = (action) =>
    // What is bound to happen is only ever slowed: without it, little else would be enabled.
    action.role !== 'progress' && isOff(action.kind)
      ? 0
      : weight(action) * paceOfKind(action.kind) * paceAtActor(action.actor)(action.kind);
  // Some bugs need budgets to be left unspent.
  random(run, swarmed, run.random.chance(SWARM.cutShort) ? earlyStep(run, steps) : steps);
};

/** Budgets end most runs long before `steps`, so each order of magnitude is as likely as the next. */
function earlyStep(run: Run, steps: number): number {
  return Math.floor((steps + 1) ** run.random.fraction());
}

const MAX_CHANGE_POINTS = 8;

/** An actor's own actions are one thread, and each link into it is another. */
function threadOf({ action: { actor, kind }, envelope }: Move): string {
  return kind === 'deliver' ? `${envelope?.from}\n${actor}` : actor;
}

/** Probabilistic concurrency testing: the highest enabled thread runs, and at a few random points it becomes the lowest. */
const pct: Driver = (run, weight, steps) => {
  const priorities = drawnOnce(() => ({ value: run.random.fraction() }));
  const changePoints = Array.from({ length: run.random.int(1, MAX_CHANGE_POINTS) }, () => earlyStep(run, steps));
  const runThread = (thread: string): boolean =>
    run.takeWeighted(
      (action) =>
        (action.kind === 'deliver' ? thread.endsWith(`\n${action.actor}`) : thread === action.actor)
          ? weight(action)
          : 0,
      (move) => threadOf(move) === thread && run.take(move),
    );
  while (!run.over && run.outcome.steps < steps) {
    const threads = new Set(
      run.system
        .actionsIn(run.state)
        .flatMap((action) => (action.kind === 'deliver' ? action.movesIn(run.state).map(threadOf) : action.actor)),
    );
    const ranked = [...threads].map((thread) => ({ thread, priority: priorities(thread) }));
    const ran = ranked.sort((a, b) => b.priority.value - a.priority.value).find(({ thread }) => runThread(thread));
    if (!ran) return;
    if (changePoints.includes(run.outcome.steps)) ran.priority.value = -run.outcome.steps;
  }
};

export const drivers: Record<Strategy, Driver> = { random, pct, swarm };
