import type { Judge } from '../../kernel/judge.ts';
import { type Configuration, configure } from '../../model/configure.ts';
import { blameModel, isWeftError } from '../../model/errors.ts';
import type { AnyModel, Params } from '../../model/model.ts';
import type { Scenario } from '../../model/scenario.ts';
import { JudgeCache } from '../judge-cache.ts';
import { recordTrace } from '../record.ts';
import { toScenario } from '../replay.ts';
import { Effort } from './effort.ts';
import { type Edit, passes, type Subject } from './passes.ts';
import { planOf } from './plan.ts';
import { followPlan } from './planned.ts';

/** Where the last success was, so that shrinking goes on from there rather than from the top. */
export interface Cursor {
  readonly pass: number;
  readonly position: number;
  /** Parameters left behind. A model's `simpler` is not trusted never to return to them. */
  readonly formerParams: readonly string[];
}

export interface Candidate {
  readonly scenario: Scenario;
  /** Where to go on from, if it is taken. */
  readonly cursor: Cursor;
}

const KEPT_CACHES = 8;
const AT_THE_TOP: Cursor = { pass: 0, position: 0, formerParams: [] };
/** Following a plan and replaying the result, or making a plan, costs this many bare steps for each of its own. */
const STEPS_AN_ENTRY = 4;

/** A shrink candidate may be refused by the model, or make it throw. Then it is simply no candidate. */
export function unlessRefused<TResult>(attempt: () => TResult): TResult | undefined {
  try {
    return attempt();
  } catch (error) {
    if (isWeftError(error)) return undefined;
    throw error;
  }
}

/** Makes smaller scenarios from a given one. Each replays, step for step. */
export class Candidates {
  readonly effort = new Effort();
  private readonly model: AnyModel;
  private readonly only: readonly string[] | undefined;
  private readonly caches = new Map<string, JudgeCache>();

  constructor(model: AnyModel, only?: readonly string[]) {
    this.model = model;
    this.only = only;
  }

  judgeFor(params: Params | undefined): Judge {
    return this.judgesFor(params).forRun();
  }

  private judgesFor(params: Params | undefined): JudgeCache {
    const key = JSON.stringify(params ?? {});
    const judges = this.caches.get(key) ?? new JudgeCache(configure(this.model, { params, only: this.only }));
    this.caches.delete(key);
    this.caches.set(key, judges);
    if (this.caches.size > KEPT_CACHES) this.caches.delete([...this.caches.keys()][0]);
    return judges;
  }

  /** Yields undefined for an edit that has come to nothing, so that the caller is never kept waiting long. */
  *of(scenario: Scenario, cursor = AT_THE_TOP): Generator<Candidate | undefined> {
    const judges = this.judgesFor(scenario.params);
    const { configuration } = judges;
    const { system } = judges.forRun();
    const formerParams = [...new Set([...cursor.formerParams, JSON.stringify(configuration.params)])];
    const subject: Subject = {
      ...planOf(recordTrace(configuration, scenario.steps, { loop: scenario.loop, system })),
      system,
      simpler: () => this.simpler(configuration, formerParams),
    };
    this.effort.add(STEPS_AN_ENTRY * subject.entries.length, system);
    const fromTheTop = passes.map((_, pass) => ({ pass, position: 0 }));
    for (const { pass, position: start } of cursor.pass + cursor.position > 0 ? [cursor, ...fromTheTop] : fromTheTop) {
      let position = -1;
      for (const edit of passes[pass](subject)) {
        if (++position < start) continue;
        const candidate = unlessRefused(() => this.apply(scenario, subject, edit()));
        yield candidate && { scenario: candidate, cursor: { pass, position, formerParams } };
      }
    }
  }

  private apply(scenario: Scenario, subject: Subject, edit: Edit): Scenario | undefined {
    const judges = this.judgesFor(edit.params ?? scenario.params);
    const plan = { entries: edit.entries, loop: subject.loop };
    const { system } = judges.forRun();
    this.effort.add(STEPS_AN_ENTRY * subject.entries.length, system);
    const { steps, loop, followed } = followPlan(judges.configuration, system, plan, edit);
    this.effort.add(0, system);
    const gain = subject.entries.length - steps.length;
    // An edited step that was skipped, and then taken after all on the way to rest, has lowered nothing.
    const simpler = edit.params || (edit.simplifies && followed === steps.length);
    if (gain < 0 || (gain === 0 && !simpler)) return undefined;
    return toScenario(judges.configuration, steps, scenario.expect?.violates ?? null, loop);
  }

  private simpler({ model, parsed: params }: Configuration, former: readonly string[]): ReturnType<Subject['simpler']> {
    let proposals: readonly Params[];
    try {
      proposals = model.simpler?.(params) ?? [];
    } catch (error) {
      throw blameModel(`The simpler parameters of model ${model.name}`, error);
    }
    return proposals.flatMap((proposal) => {
      const settled = unlessRefused(() => configure(model, { params: proposal, only: this.only }).params);
      if (!settled || former.includes(JSON.stringify(settled))) return [];
      const actors = unlessRefused(() => this.judgeFor(settled).system.ids);
      return actors ? [{ params: settled, actors }] : [];
    });
  }
}
