// This folder checks a real system's log against a model. A log says less than a scenario: a line may give only part
// of a step, and some steps are not logged at all. So the follower keeps every run that fits the lines so far, one for
// each state. Before a line, each run may go on by any hidden steps. The log fits if a run is left at its end.
import type { Move } from '../../kernel/actions.ts';
import { Judge } from '../../kernel/judge.ts';
import { renew } from '../../kernel/renewal.ts';
import type { State } from '../../kernel/slots.ts';
import type { System } from '../../kernel/system.ts';
import type { Configuration } from '../../model/configure.ts';
import type { LogEntry } from '../../model/scenario.ts';
import { advance, extend, firstWalk, isBroken, type Policy, spread, type Walk } from '../../trace/follower.ts';
import { fitting, inModelsCase, isNamed } from '../../trace/match.ts';
import { hasPart } from '../../trace/part.ts';
import { viewIn } from '../../trace/record.ts';
import { carryWalks } from './carry.ts';
import type { HiddenSteps } from './hidden.ts';
import { isStep, type LogLine } from './log.ts';

/** How many runs are followed at once, where one that fits will do and none has failed to. */
const NARROW = 4;

/**
 * The system is renewed once it holds `least` words of memory, and `factor` times what it began with. So memory follows
 * the size of the present state, and renewing, which takes time in step with that size, stays a small share of the work.
 */
const RENEWAL = { least: 2_000_000, factor: 8, wordsAState: 50 };

/** The runs that fit the entries so far: those that break nothing first, and then those with fewer hidden steps. */
interface Front {
  readonly walks: readonly Walk[];
  /** Whether none has been left out. */
  readonly isWhole: boolean;
}

export interface Attempted extends Front {
  /** Where the entry was tried: the runs before it, each gone on by any hidden steps. */
  readonly tried: readonly Walk[];
  /** A run that takes the entry's step, and then has another view. */
  readonly unlike?: Walk;
}

export interface Following {
  readonly configuration: Configuration;
  readonly hidden: HiddenSteps;
  /** One run that fits and breaks nothing is enough. */
  readonly anyRun: boolean;
  /** Called for each state. It ends the search by throwing, and may return a pause. */
  readonly spend: () => Promise<void> | undefined;
  /** Called with a judge that is about to be dropped, and then with the one that takes its place. */
  readonly retire: (judge: Judge) => void;
  readonly adopt: (judge: Judge) => void;
  /** For tests: renews the system before every entry. */
  readonly alwaysRenews?: boolean;
}

/** A real system's data need not be among a choice's options, if its `allows` takes it. */
function movesFor(system: System, state: State, entry: LogEntry): Move[] {
  const data = entry.with ?? {};
  const allowed = system.actions.flatMap((action) => {
    if (!action.rule.allows || !isNamed(action, entry)) return [];
    const options = action.movesIn(state);
    // `allows` may take a part for the whole, and the machine would then get an event with fields missing.
    const isPart = Object.keys(options[0]?.shown ?? {}).some(
      (field) => !(field in data) && options.every(({ shown }) => field in shown),
    );
    return isPart ? [] : (system.find(state, { actor: action.actor, do: action.kind, with: data }) ?? []);
  });
  return [...fitting(system, state, entry), ...allowed];
}

const everyFit = (judge: Judge): Policy<LogEntry> => ({
  match(walk, entry) {
    if (!isStep(entry)) return judge.system.hasStarted(walk.state) ? [walk] : [];
    return movesFor(judge.system, walk.state, entry).flatMap((move) => extend(judge, walk, move));
  },
  order: (a, b) => Number(isBroken(a)) - Number(isBroken(b)) || a.length - b.length,
});

/** The runs of a model that fit a log, an entry at a time. */
export class FittingRuns {
  judge: Judge;
  front: Front;
  /** Why a run was followed no further, if one has met an actor's own bound. Nothing is known of it beyond there. */
  truncation: string | undefined;
  /** For a run that ends in its first violation, the line that led to it. */
  readonly lines: WeakMap<Walk, LogLine> = new WeakMap();
  private readonly following: Following;
  /** With `anyRun`, the entries since the last front that was whole. A few keep the front before them, to go back to. */
  private past: { entry: LogEntry; line: LogLine }[] = [];
  private readonly checkpoints: Map<number, Front> = new Map();
  /** The words of memory that the system may still take on, counting the states that are tried in it. */
  private allowance: number = RENEWAL.least;

  constructor(judge: Judge, following: Following) {
    this.judge = judge;
    this.following = following;
    this.front = { walks: [firstWalk(judge)], isWhole: true };
  }

  /** Moves `front` past the entry. It is then empty if no run fits. */
  async follow(given: LogEntry, line: LogLine): Promise<Attempted> {
    const entry = inModelsCase(this.judge.system, given);
    return this.following.anyRun ? this.findOne(entry, line) : this.attempt(entry, line, Number.POSITIVE_INFINITY);
  }

  /** Follows few runs. When none of them fits, it goes back ever further, and follows ever more. */
  private async findOne(entry: LogEntry, line: LogLine): Promise<Attempted> {
    if (this.front.isWhole) {
      this.past = [];
      this.checkpoints.clear();
    }
    const { past, checkpoints } = this;
    checkpoints.set(past.push({ entry, line }) - 1, this.front);
    for (let reach = 1; ; reach *= 2) {
      const first = Math.max(0, ...[...checkpoints.keys()].filter((at) => at <= past.length - reach));
      this.front = checkpoints.get(first) as Front;
      let attempted: Attempted | undefined;
      for (let at = first; at < past.length; at++) {
        this.checkpoint(at);
        attempted = await this.attempt(past[at].entry, past[at].line, NARROW * reach * reach);
      }
      if (attempted && (attempted.isWhole || !attempted.walks.every(isBroken))) return attempted;
    }
  }

  /** Checkpoints thin out with their distance, so that there are only a few for each doubling of it. */
  private checkpoint(now: number): void {
    this.checkpoints.set(now, this.front);
    for (const at of this.checkpoints.keys()) {
      const spacing = at & -at;
      if (at > 0 && this.past.length - at > 4 * spacing) this.checkpoints.delete(at);
    }
  }

  private renew(): void {
    const { retire, adopt } = this.following;
    retire(this.judge);
    const { system, carry } = renew(this.judge.system);
    this.judge = new Judge(system, this.judge.properties);
    adopt(this.judge);
    const fronts = [this.front, ...this.checkpoints.values()];
    const walks = fronts.flatMap((front) => front.walks);
    carryWalks(walks, carry);
    this.allowance = RENEWAL.least + RENEWAL.factor * system.values.words;
  }

  /** Tries the entry in at most `width` states. */
  private async attempt(entry: LogEntry, line: LogLine, width: number): Promise<Attempted> {
    if (this.judge.system.values.words > this.allowance || this.following.alwaysRenews) this.renew();
    const { judge, front } = this;
    const { system } = judge;
    const { configuration, hidden, spend } = this.following;
    const tried: Walk[] = [];
    let { isWhole } = front;
    for (const walk of spread(judge, front.walks, (state) => hidden.movesIn(system, state))) {
      if (tried.length === width) {
        isWhole = false;
        break;
      }
      tried.push(walk);
      const pause = spend();
      if (pause) await pause;
    }
    this.allowance -= RENEWAL.wordsAState * tried.length;
    const stepped = advance(everyFit(judge), tried, entry);
    for (const walk of [...tried, ...stepped]) {
      if (system.isTruncated(walk.state)) this.truncation ??= system.whyTruncated() ?? 'A run met a bound.';
      const broken = walk.violations[0]?.walk;
      if (broken?.before && !this.lines.has(broken)) this.lines.set(broken, line);
    }
    const hasView = ({ state }: Walk): boolean => hasPart(viewIn(configuration, system.inspect(state)), entry.view);
    const walks = entry.view === undefined ? stepped : stepped.filter(hasView);
    this.front = { walks, isWhole };
    return { walks, isWhole, tried, unlike: walks.length === 0 ? stepped[0] : undefined };
  }
}
