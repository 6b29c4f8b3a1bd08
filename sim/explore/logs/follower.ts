import type { Move } from '../../kernel/actions.ts';
import type { Judge } from '../../kernel/judge.ts';
import type { State } from '../../kernel/slots.ts';
import type { Configuration } from '../../model/configure.ts';
import type { LogEntry } from '../../model/scenario.ts';
import { fitting, inModelsCase, isNamed } from '../../trace/match.ts';
import { hasPart } from '../../trace/part.ts';
import { viewIn } from '../../trace/record.ts';
import { firstWalk, keyOf, type Walk, walksOn } from '../../trace/walk.ts';
import { isStep, type LogLine } from './log.ts';

/** How many runs are followed at once, where one that fits will do and none has failed to. */
const NARROW = 4;

/** The runs that fit the entries so far, one for each state, and those with fewer hidden steps first. */
interface Front {
  readonly walks: readonly Walk[];
  /** Whether none has been left out. */
  readonly isWhole: boolean;
}

export interface Advance extends Front {
  /** Where the entry was tried: the runs before it, each gone on by any hidden steps. */
  readonly tried: readonly Walk[];
  /** A run that takes the entry's step, and then has another view. */
  readonly unlike?: Walk;
}

export interface Following {
  readonly hidden: (state: State) => Move[];
  /** One run that fits and breaks nothing is enough. */
  readonly anyRun: boolean;
  /** Called for each state. It ends the search by throwing, and may return a pause. */
  readonly spend: () => Promise<void> | undefined;
}

/** Keeps the runs of a model that fit a log, an entry at a time. */
export class Follower {
  front: Front;
  /** Whether a run has met an actor's own bound, beyond which nothing is known of it. */
  isCut = false;
  private readonly configuration: Configuration;
  private readonly judge: Judge;
  private readonly following: Following;
  /** Since the last front that was whole: each entry, with the front before it. */
  private past: { entry: LogEntry; line: LogLine; front: Front }[] = [];
  private readonly lines = new WeakMap<Walk, LogLine>();

  constructor(configuration: Configuration, judge: Judge, following: Following) {
    this.configuration = configuration;
    this.judge = judge;
    this.following = following;
    this.front = { walks: [firstWalk(judge)], isWhole: true };
  }

  /** Moves `front` past the entry, unless no run fits it. */
  async follow(given: LogEntry, line: LogLine): Promise<Advance> {
    const entry = inModelsCase(this.judge.system, given);
    const advance = await (this.following.anyRun
      ? this.findOne(entry, line)
      : this.advance(this.front, entry, line, Number.POSITIVE_INFINITY));
    if (advance.walks.length > 0) this.front = advance;
    return advance;
  }

  /** For a run that ends in its first violation, the line that led to it. */
  lineOf(walk: Walk): LogLine | undefined {
    return this.lines.get(walk);
  }

  /** Follows few runs. When none of them fits, it goes back ever further, and follows ever more. */
  private async findOne(entry: LogEntry, line: LogLine): Promise<Advance> {
    if (this.front.isWhole) this.past = [];
    const { past } = this;
    past.push({ entry, line, front: { walks: this.front.walks, isWhole: this.front.isWhole } });
    for (let reach = 1; ; reach *= 2) {
      const again = past.slice(-reach);
      const fronts = [again[0].front];
      let advance: Advance | undefined;
      for (const earlier of again) {
        advance = await this.advance(advance ?? fronts[0], earlier.entry, earlier.line, NARROW * reach * reach);
        fronts.push({ walks: advance.walks, isWhole: advance.isWhole });
      }
      if (!advance || !(advance.isWhole || advance.walks.some(({ broken }) => !broken))) continue;
      for (const [index, earlier] of again.entries()) earlier.front = fronts[index];
      return advance;
    }
  }

  private async advance(front: Front, entry: LogEntry, line: LogLine, width: number): Promise<Advance> {
    const { judge, configuration } = this;
    const { system } = judge;
    const { hidden, spend } = this.following;
    const reached = new Map(front.walks.map((walk) => [keyOf(walk), walk]));
    const tried: Walk[] = [];
    const next = new Map<string, Walk>();
    let unlike: Walk | undefined;
    const goOn = (walk: Walk, moves: readonly Move[]): Walk[] => {
      const walks = walksOn(judge, walk, moves);
      for (const after of walks) {
        this.isCut ||= system.isCut(after.state);
        if (after.broken?.walk === after) this.lines.set(after, line);
      }
      return walks;
    };
    for (const walk of reached.values()) {
      if (tried.length === width) break;
      tried.push(walk);
      const pause = spend();
      if (pause) await pause;
      const stays = system.hasStarted(walk.state) ? [walk] : [];
      for (const after of isStep(entry) ? goOn(walk, this.movesFor(walk.state, entry)) : stays) {
        const key = keyOf(after);
        if (next.has(key)) continue;
        if (entry.view === undefined || hasPart(viewIn(configuration, system.inspect(after.state)), entry.view)) {
          next.set(key, after);
        } else unlike ??= after;
      }
      for (const after of goOn(walk, hidden(walk.state))) {
        if (!reached.has(keyOf(after))) reached.set(keyOf(after), after);
      }
    }
    const walks = [...next.values()].sort((a, b) => Number(!!a.broken) - Number(!!b.broken) || a.length - b.length);
    return { walks, isWhole: front.isWhole && tried.length === reached.size, tried, unlike };
  }

  /** A real system's data need not be among a choice's options, if its `allows` takes it. */
  private movesFor(state: State, entry: LogEntry): Move[] {
    const { system } = this.judge;
    const listed = fitting(system, state, entry);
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
    return [...listed, ...allowed];
  }
}
