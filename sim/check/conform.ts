// Whether a real system's log is a run of its model.

import { systemOf } from '../actors/xstate/assemble.ts';
import { audited } from '../audit/audit.ts';
import { type Advance, Follower } from '../explore/logs/follower.ts';
import { hiddenMoves } from '../explore/logs/hidden.ts';
import { type LogLine, readLog } from '../explore/logs/log.ts';
import { Limits, Stopped } from '../explore/search/space/limits.ts';
import { vacuityOfRun } from '../kernel/coverage/coverage.ts';
import { messagesOf } from '../kernel/coverage/record.ts';
import { Judge } from '../kernel/judge.ts';
import type { Configuration } from '../model/configure.ts';
import { WeftError } from '../model/errors.ts';
import { count } from '../model/printable.ts';
import type { Control, PropertyReport, Report } from '../model/report.ts';
import type { LogEntry, Step } from '../model/scenario.ts';
import { inModelsCase } from '../trace/match.ts';
import { mismatch } from '../trace/part.ts';
import { viewIn } from '../trace/record.ts';
import { nearestFirst, obstacleTo } from '../trace/refusal.ts';
import { invariantsOf, toScenario } from '../trace/replay.ts';
import { stagesOf, stepsOf, type Walk } from '../trace/walk.ts';
import { sentenceOf } from '../trace/words/sentences.ts';

/** The states that may be visited by default. It keeps the time linear, whatever hidden steps leave open. */
const ALLOWANCE = { atFirst: 100_000, perLine: 100 };
const TOLD_STEPS = 12;
/** Of the states in which a line was tried, so many are asked what they could have done. */
const ASKED_STATES = 50;

export interface ConformOptions extends Control {
  /** The kinds of step that the system does not log, each `[ACTOR.]KIND[:TYPE]`. */
  hidden?: readonly string[];
  /** Pass on one run that fits and breaks nothing, whatever the others that fit do. */
  anyRun?: boolean;
  only?: readonly string[];
  maxStates?: number;
  maxSeconds?: number;
}

export interface Conformance extends Report {
  /** How many lines fit, how many of those pinned the view, and how many more `fromLog` set aside. */
  lines: number;
  viewLines: number;
  skippedLines: number;
  /** Where it ended, unless the log conforms. */
  line?: { number: number; text: string };
  /** What the model could have done there. */
  enabled?: Step[];
  /** The end of the counterexample, as sentences. */
  lastSteps?: string[];
}

type Ending = Pick<Conformance, 'verdict'> & Partial<Conformance>;

class Session {
  readonly counts = { lines: 0, viewLines: 0, skippedLines: 0, states: 0 };
  readonly limits: Limits;
  readonly judge: Judge;
  line: LogLine | undefined;
  private readonly configuration: Configuration;
  private readonly options: ConformOptions;
  private readonly follower: Follower;

  constructor(configuration: Configuration, options: ConformOptions) {
    this.configuration = configuration;
    this.options = options;
    this.limits = new Limits(options);
    this.judge = new Judge(systemOf(configuration), invariantsOf(configuration, options.only));
    const hidden = hiddenMoves(this.judge.system, options.hidden ?? []);
    this.follower = new Follower(configuration, this.judge, { hidden, anyRun: !!options.anyRun, spend: this.spend });
  }

  async run(lines: AsyncIterable<LogLine>, source: string): Promise<Ending> {
    const follow = (): Promise<Ending> => this.follow(lines, source);
    const ending = await audited(
      this.judge,
      follow,
      ({ verdict }) => verdict === 'holds',
      () => this.limits.tick(),
    );
    const reason = ending.verdict === 'holds' && messagesOf(vacuityOfRun(this.judge, this.configuration));
    return reason ? { verdict: 'inconclusive', reason } : ending;
  }

  private async follow(lines: AsyncIterable<LogLine>, source: string): Promise<Ending> {
    const { follower, counts } = this;
    for await (const line of lines) {
      this.line = line;
      for (const entry of line.entries) {
        const advance = await follower.follow(entry, line);
        if (advance.walks.length === 0) return this.misfit(entry, advance);
      }
      counts[line.entries.length > 0 ? 'lines' : 'skippedLines']++;
      if (line.entries.some(({ view }) => view !== undefined)) counts.viewLines++;
      if (follower.front.walks[0].broken) return this.violation(follower.front.walks[0], false);
    }
    // A Ctrl-C also ends whatever writes to a pipe, which looks like the end of the log.
    await this.limits.rest();
    if (counts.lines === 0) {
      const cause = counts.skippedLines > 0 ? 'fromLog() sets every line aside' : 'The log is empty';
      throw new WeftError(`${source}: ${cause}, so there is nothing to check.`);
    }
    if (this.options.anyRun) return { verdict: 'holds' };
    const broken = follower.front.walks.find((walk) => walk.broken);
    if (broken) return this.violation(broken, true);
    this.refuseIfCut();
    return { verdict: 'holds' };
  }

  private readonly spend = (): Promise<void> | undefined => {
    const { counts, limits, options } = this;
    const limit = options.maxStates ?? ALLOWANCE.atFirst + ALLOWANCE.perLine * counts.lines;
    if (counts.states >= limit) {
      const other = options.anyRun ? '' : ', or pass --any-run if one run that fits is enough';
      const advice = `Log more of the steps, or raise --max-states${other}.`;
      throw new Stopped('max-states', `Following the log took over ${count(limit, 'state')} (max-states). ${advice}`);
    }
    const states = ++counts.states;
    if (!limits.pace.due()) return undefined;
    const { seconds, memoryBytes } = limits;
    const [depth, queue] = [counts.lines, this.follower.front.walks.length];
    options.onProgress?.({ phase: 'search', states, statesPerSecond: states / seconds, depth, queue, memoryBytes });
    return limits.rest();
  };

  private refuseIfCut(): void {
    if (this.follower.isCut) throw new Stopped('max-steps', this.judge.system.cutShort() ?? 'A run met a bound.');
  }

  private misfit(entry: LogEntry, { tried, unlike }: Advance): Ending {
    this.refuseIfCut();
    const { system } = this.judge;
    const step = inModelsCase(system, entry);
    const started = tried.filter(({ state }) => system.hasStarted(state));
    const moves = started.slice(0, ASKED_STATES).flatMap(({ state }) => system.enabled(state));
    const enabled = new Map(nearestFirst(moves, step).map((one) => [JSON.stringify(one), one]));
    const view = unlike && viewIn(this.configuration, system.inspect(unlike.state));
    const cause = unlike ? ` ${mismatch(view, entry.view, 'view')}` : obstacleTo(system, tried[0].state, step);
    const reason = `No run of the model fits line ${this.line?.number}.${cause}`;
    return { ...this.shown(tried[0], this.line, reason), enabled: [...enabled.values()] };
  }

  private violation({ broken }: Walk, othersFit: boolean): Ending {
    const { finding, walk } = broken as NonNullable<Walk['broken']>;
    const { name } = finding.property;
    const line = this.follower.lineOf(walk);
    const when = line ? `at line ${line.number}` : 'from the start';
    const reason = othersFit
      ? `A run that fits the log violates ${name} ${when}. Others that fit violate nothing, and the log does not tell which one the system took.`
      : `The log violates ${name} ${when}.`;
    const properties = this.judge.properties.map(
      (property): PropertyReport =>
        property === finding.property
          ? { name, kind: 'always', verdict: 'violated', explanation: this.judge.explain(finding) }
          : { name: property.name, kind: 'always', verdict: 'inconclusive' },
    );
    return { ...this.shown(walk, line, reason), properties };
  }

  private shown(walk: Walk, line: LogLine | undefined, reason: string): Ending {
    const { configuration } = this;
    const { system } = this.judge;
    const scenario = toScenario(configuration, stepsOf(walk), walk.broken?.finding.property.name ?? null);
    const lastSteps = stagesOf(walk, TOLD_STEPS).flatMap(({ before, move }) => {
      const taken = before && move && system.record(before.state, move);
      return taken ? sentenceOf(taken.record, configuration, system.network) : [];
    });
    const counterexample = { ...scenario, title: reason };
    return {
      verdict: 'violated',
      reason,
      line: line && { number: line.number, text: line.text },
      counterexample,
      lastSteps,
    };
  }
}

/** `chunks` is the log's text, in pieces of any size, and `source` its name. */
export async function conform(
  configuration: Configuration,
  chunks: AsyncIterable<string> | Iterable<string>,
  source: string,
  options: ConformOptions = {},
): Promise<Conformance> {
  const { model, params } = configuration;
  await model.prepare?.();
  const session = new Session(configuration, options);
  const ending = await session.run(readLog(configuration, chunks, source), source).catch((error): Ending => {
    const stop = options.signal?.aborted ? new Stopped('interrupt', 'Interrupted.') : error;
    if (!(stop instanceof Stopped)) throw error;
    const line = session.line && { number: session.line.number, text: session.line.text };
    return { verdict: 'inconclusive', bound: stop.bound, reason: stop.message, line };
  });
  const verdict = ending.verdict === 'holds' ? 'holds' : 'inconclusive';
  const properties = session.judge.properties.map(({ name, kind }): PropertyReport => ({ name, kind, verdict }));
  const { seconds } = session.limits;
  return { model: model.name, params, properties, ...session.counts, ...ending, stats: {}, seconds };
}
