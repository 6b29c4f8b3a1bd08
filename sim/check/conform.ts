// Whether a real system's log is a run of its model.

import { Audit } from '../audit/audit.ts';
import { TOLD_STEPS } from '../explore/logs/carry.ts';
import { HiddenSteps } from '../explore/logs/hidden.ts';
import { type LogLine, readLog } from '../explore/logs/log.ts';
import { type Attempted, FittingRuns } from '../explore/logs/runs.ts';
import { Limits, Stopped } from '../explore/search/space/limits.ts';
import { coverageOf, vacuityOfRun } from '../kernel/coverage/coverage.ts';
import { type Coverage, mergeCoverage, messagesOf } from '../kernel/coverage/record.ts';
import type { Judge } from '../kernel/judge.ts';
import type { Configuration } from '../model/configure.ts';
import { WeftError } from '../model/errors.ts';
import { count } from '../model/printable.ts';
import type { Control, PropertyReport, Report } from '../model/report.ts';
import type { LogEntry, Step } from '../model/scenario.ts';
import { isBroken, lastRecordOf, stagesOf, stepsOf, type Walk } from '../trace/follower.ts';
import { judgeOf } from '../trace/judge-cache.ts';
import { inModelsCase } from '../trace/match.ts';
import { mismatch } from '../trace/part.ts';
import { viewIn } from '../trace/record.ts';
import { nearestFirst, obstacleTo } from '../trace/refusal.ts';
import { invariantsOf, toScenario } from '../trace/replay.ts';
import { sentenceOf } from '../trace/words/sentences.ts';

/** The states that may be visited by default. It keeps the time linear, whatever hidden steps leave open. */
const ALLOWANCE = { atFirst: 100_000, perLine: 100 };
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
  /** For tests: renews the system before every entry. */
  alwaysRenews?: boolean;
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
  line: LogLine | undefined;
  private readonly configuration: Configuration;
  private readonly options: ConformOptions;
  private readonly hidden: HiddenSteps;
  private readonly runs: FittingRuns;
  private readonly audit = new Audit();
  /** Of the judges that have been retired. */
  private coverage: Coverage = mergeCoverage([]);

  constructor(configuration: Configuration, options: ConformOptions) {
    this.configuration = configuration;
    this.options = options;
    this.limits = new Limits(options);
    const judge = judgeOf(configuration, invariantsOf(configuration, options.only));
    this.audit.watch(judge);
    this.hidden = new HiddenSteps(judge.system, options.hidden ?? []);
    this.runs = new FittingRuns(judge, {
      configuration,
      hidden: this.hidden,
      anyRun: !!options.anyRun,
      spend: this.spend,
      retire: (old) => this.retire(old),
      adopt: (fresh) => this.audit.watch(fresh),
      alwaysRenews: options.alwaysRenews,
    });
  }

  get judge(): Judge {
    return this.runs.judge;
  }

  async run(lines: AsyncIterable<LogLine>, source: string): Promise<Ending> {
    const ending = await this.follow(lines, source);
    this.hidden.refuseUnknownTypes();
    if (ending.verdict !== 'holds') return ending;
    this.retire(this.judge);
    const reason = messagesOf(vacuityOfRun(this.judge, this.configuration, this.coverage));
    return reason ? { verdict: 'inconclusive', reason } : ending;
  }

  /** What a judge has passed counts only if the model is pure, and if the properties have checked something. */
  private retire(judge: Judge): void {
    this.audit.refuseImpurity(judge, () => this.limits.tick());
    this.coverage = mergeCoverage([this.coverage, coverageOf(judge, this.configuration)]);
  }

  private async follow(lines: AsyncIterable<LogLine>, source: string): Promise<Ending> {
    const { runs, counts } = this;
    for await (const line of lines) {
      this.line = line;
      for (const entry of line.entries) {
        const attempted = await runs.follow(entry, line);
        if (attempted.walks.length === 0) return this.misfit(entry, attempted);
      }
      counts[line.entries.length > 0 ? 'lines' : 'skippedLines']++;
      if (line.entries.some(({ view }) => view !== undefined)) counts.viewLines++;
      if (isBroken(runs.front.walks[0])) return this.violation(runs.front.walks[0], false);
    }
    // A Ctrl-C also ends whatever writes to a pipe, which looks like the end of the log.
    await this.limits.rest();
    if (counts.lines === 0) {
      const cause = counts.skippedLines > 0 ? 'fromLog() sets every line aside' : 'The log is empty';
      throw new WeftError(`${source}: ${cause}, so there is nothing to check.`);
    }
    if (this.options.anyRun) return { verdict: 'holds' };
    const broken = runs.front.walks.find(isBroken);
    if (broken) return this.violation(broken, true);
    this.refuseIfTruncated();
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
    const [depth, queue] = [counts.lines, this.runs.front.walks.length];
    options.onProgress?.({ phase: 'search', states, statesPerSecond: states / seconds, depth, queue, memoryBytes });
    return limits.rest();
  };

  private refuseIfTruncated(): void {
    if (this.runs.truncation) throw new Stopped('max-steps', this.runs.truncation);
  }

  private misfit(entry: LogEntry, { tried, unlike }: Attempted): Ending {
    this.refuseIfTruncated();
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

  private violation({ violations: [finding] }: Walk, othersFit: boolean): Ending {
    const { walk } = finding;
    const { name } = finding.property;
    const line = this.runs.lines.get(walk);
    const when = line ? `at line ${line.number}` : 'from the start';
    const reason = othersFit
      ? `A run that fits the log violates ${name} ${when}. Others that fit violate nothing, and the log does not tell which one the system took.`
      : `The log violates ${name} ${when}.`;
    const properties = this.judge.properties.map(
      (property): PropertyReport =>
        property === finding.property
          ? {
              name,
              kind: 'always',
              verdict: 'violated',
              explanation: this.judge.explain({ ...finding, state: walk.state }),
            }
          : { name: property.name, kind: 'always', verdict: 'inconclusive' },
    );
    return { ...this.shown(walk, line, reason), properties };
  }

  private shown(walk: Walk, line: LogLine | undefined, reason: string): Ending {
    const { configuration } = this;
    const { system } = this.judge;
    const scenario = toScenario(configuration, stepsOf(walk), walk.violations[0]?.property.name ?? null);
    const lastSteps = stagesOf(walk, TOLD_STEPS).flatMap((stage) =>
      stage.before ? sentenceOf(lastRecordOf(system, stage), configuration, system.network) : [],
    );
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
