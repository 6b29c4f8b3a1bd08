// Follows a schedule on a model that has changed since. Whatever it tries is a real run, so trying more is never wrong.
import type { Move } from '../kernel/actions.ts';
import type { Judge } from '../kernel/judge.ts';
import type { Step } from '../model/scenario.ts';
import { inModelsCase, isNamed, movesMeant, offered, wholeData } from './match.ts';
import { likeness } from './part.ts';
import { isOwed } from './play.ts';
import { keyOf, spread, type Walk, walksOn } from './walk.ts';

/** The ways to follow a schedule that are kept at once, and the steps that are tried in place of one. */
const WIDTH = { attempts: 24, standIns: 8 };
/** The states that are searched for a way to a step that is not enabled yet. */
const DETOUR_STATES = 40;
/** After so many steps that could not be taken as written, only the best attempt goes on. */
const PATIENCE = 500;

export interface Attempt {
  readonly walk: Walk;
  /** How many of the schedule's steps it has taken, be it with other data. */
  readonly followed: number;
}

export class LooseFollower {
  private readonly judge: Judge;
  private readonly schedule: readonly Step[];
  private setbacks = 0;

  constructor(judge: Judge, schedule: readonly Step[]) {
    this.judge = judge;
    this.schedule = schedule.map((step) => inModelsCase(judge.system, step));
  }

  /** Follows the schedule from index `first` on. The best attempt comes first, and one that breaks a property is best. */
  follow(from: Walk, first = 0): Attempt[] {
    let attempts: Attempt[] = [{ walk: from, followed: 0 }];
    for (const step of this.schedule.slice(first)) {
      if (attempts[0].walk.broken) break;
      const next = attempts.flatMap((attempt) => this.past(attempt, step));
      next.sort((a, b) => Number(!a.walk.broken) - Number(!b.walk.broken) || b.followed - a.followed);
      const best = new Map<string, Attempt>();
      for (const attempt of next) if (!best.has(keyOf(attempt.walk))) best.set(keyOf(attempt.walk), attempt);
      attempts = [...best.values()].slice(0, this.isPatient ? WIDTH.attempts : 1);
    }
    return attempts;
  }

  private get isPatient(): boolean {
    return this.setbacks < PATIENCE;
  }

  private past({ walk, followed }: Attempt, step: Step): Attempt[] {
    const counted = (walks: readonly Walk[], gain: number): Attempt[] =>
      walks.map((next) => ({ walk: next, followed: followed + gain }));
    const written = this.asWritten(walk, step);
    if (written.length > 0) return counted(written, 1);
    this.setbacks++;
    const taken = [...this.withOtherData(walk, step), ...this.afterDetour(walk, step)];
    return [...counted(taken, 1), ...counted([walk, ...this.underOtherName(walk, step)], 0)];
  }

  private asWritten(walk: Walk, step: Step): Walk[] {
    return walksOn(this.judge, walk, movesMeant(this.judge.system, walk.state, step));
  }

  private likest(walk: Walk, step: Step, moves: readonly Move[]): Walk[] {
    const score = (move: Move): number => likeness(step.with, move.shown) + likeness(step.with, wholeData(move));
    const scored = moves
      .filter((move) => this.judge.system.take(walk.state, move))
      .map((move) => ({ move, score: score(move) }));
    const best = scored.sort((a, b) => b.score - a.score).slice(0, WIDTH.standIns);
    return walksOn(
      this.judge,
      walk,
      best.map(({ move }) => move),
    );
  }

  /** A fix often changes what is sent, and seldom who sends it. */
  private withOtherData(walk: Walk, step: Step): Walk[] {
    const moves = offered(this.judge.system, walk.state, (action) => isNamed(action, step));
    const from = this.judge.system.ids.find((id) => id === step.with?.from);
    return this.likest(
      walk,
      step,
      moves.filter(({ envelope }) => !envelope || from === undefined || envelope.from === from),
    );
  }

  /** A fix may put steps of its own first, such as a handshake. */
  private afterDetour(from: Walk, step: Step): Walk[] {
    const { judge } = this;
    if (!this.isPatient || !judge.system.actions.some((action) => isNamed(action, step))) return [];
    let standIns: Walk[] = [];
    for (const walk of spread(judge, [from], isOwed, DETOUR_STATES)) {
      const written = walk.broken ? [walk] : this.asWritten(walk, step);
      if (written.length > 0) return written;
      if (standIns.length === 0 && walk !== from) standIns = this.withOtherData(walk, step);
    }
    return standIns;
  }

  /** A renamed actor or action must not hide the old flaw. */
  private underOtherName(walk: Walk, step: Step): Walk[] {
    const { system } = this.judge;
    if (!this.isPatient || system.actions.some((action) => isNamed(action, step))) return [];
    const kept = system.ids.includes(step.actor) ? { actor: step.actor } : { do: step.do };
    const moves = offered(
      system,
      walk.state,
      (action) => isNamed(action, kept) && !this.schedule.some((other) => isNamed(action, other)),
    );
    return this.likest(walk, step, moves);
  }
}
