// A property can pass because it checks nothing: it reads a field that no context has, say, or watches a mistyped
// signal. That is called vacuity, and it makes a verdict inconclusive.
//
// After a search or some runs, `coverageOf` turns what the judge has come across into a coverage record: points that
// ought to be covered, and facts that cover them. The records of parts and of workers are merged, and `reviewOf` gives
// the points that are left. A replay or a log meets few states, so `vacuityOfRun` first looks further for the facts.
import type { Configuration } from '../../model/configure.ts';
import { isWeftError } from '../../model/errors.ts';
import type { Message } from '../../model/model.ts';
import type { Judge } from '../judge.ts';
import { isInbox, type State } from '../slots.ts';
import type { System } from '../system.ts';
import { conditionCoverage, transientFacts } from './conditions.ts';
import { fieldCoverage } from './fields.ts';
import { quotedIn, resembles } from './names.ts';
import {
  type Coverage,
  type CoveragePoint,
  intentionOf,
  MET_SPENT_BUDGET,
  mergeCoverage,
  reviewOf,
  type Vacuity,
} from './record.ts';

/** How many states `vacuityOfRun` may look at. They are counted, not timed, so that every machine gives one result. */
const LOOKAHEAD = 2000;

function eventCoverage({ actions, actors }: System): Coverage {
  const outlines = actors.flatMap(({ behaviour }) => behaviour.outline ?? []);
  const point = (name: string, fact: string): CoveragePoint => ({ kind: 'event', name, coveredBy: [fact] });
  const choices = actions
    .filter(({ rule }) => rule.declared)
    .sort((a, b) => Number(isInbox(a.slot)) - Number(isInbox(b.slot)));
  const events = outlines.flatMap(({ chart, started }) =>
    [chart, ...started].flatMap(({ machine }): string[] => machine.events),
  );
  return {
    points: [
      ...choices.map(({ kind }) => point(kind, `fired ${kind}`)),
      ...[...new Set(events)]
        .map((type) => point(type.replace(/^xstate\.error\.actor\./, 'onError of '), `handled ${type}`))
        .filter(({ name }) => !/^(xstate|weft)\.|\*$/.test(name)),
    ],
    facts: [
      ...actions.flatMap(({ fired, kind }) => (fired ? `fired ${kind}` : [])),
      ...outlines.flatMap(({ handled }) => [...handled].map((type) => `handled ${type}`)),
    ],
  };
}

function messageCoverage({ outputs, actors, ids }: System): Coverage {
  const kinds = new Map<string, Message>();
  for (const { sent, call } of outputs.lists.flat()) {
    const one = call ? { ...call, message: call.event } : sent;
    if (one) kinds.set(`${one.to} ${one.message.type} ${'$child' in one.message}`, one);
  }
  const points = [...kinds.values()].flatMap(({ to, message: { type: name, $child } }): CoveragePoint[] => {
    const { outline } = actors[ids.indexOf(to)].behaviour;
    if (outline?.expects(name, !$child) !== false) return [];
    const meant = outline.chart.machine.events.find((type: string) => resembles(name, type));
    const remedy = meant ? `Did you mean "${meant}"?` : 'Handle it, or do not send it there.';
    const reason = `${to} is sent "${name}", which none of its states handles. ${remedy}`;
    return [{ kind: 'message', name, reason, coveredBy: [] }];
  });
  return { points, facts: [] };
}

/** A sound model never emits what `never` watches. So only a near miss of a signal that nothing watches is suspect. */
function signalCoverage({ system, onSignals }: Judge, { properties }: Configuration): Coverage {
  const emitted = new Set(system.charts.flatMap(({ signals }) => signals));
  for (const list of system.outputs.lists) for (const { signal } of list) if (signal) emitted.add(signal.name);
  const watched = properties.flatMap((one) =>
    'condition' in one && 'signal' in one.condition ? one.condition.signal : [],
  );
  const points = [...onSignals].flatMap(([name, watchers]) => {
    const meant = [...emitted].find((other) => !watched.includes(other) && resembles(name, other));
    const isInCode = (): boolean => quotedIn(system.charts.flatMap(({ code }) => code)).includes(name);
    if (meant === undefined || isInCode()) return [];
    const reason = `the signal "${name}" is watched and never emitted, but "${meant}" is emitted. Give both one name.`;
    return watchers.map(
      ({ name: property }): CoveragePoint => ({
        kind: 'signal',
        name,
        property,
        reason,
        coveredBy: [`emitted ${name}`],
      }),
    );
  });
  return { points, facts: [...emitted].map((name) => `emitted ${name}`) };
}

/** What actors that are no machines ask for themselves, on behalf of the properties that are judged. */
function ownCoverage({ system, properties }: Judge): Coverage {
  const { points, facts } = mergeCoverage(system.actors.flatMap(({ behaviour }) => behaviour.coverage?.() ?? []));
  return { points: points.filter(({ property }) => properties.some(({ name }) => name === property)), facts };
}

/** Runs the model's code where no command has asked for it. If it throws there, the next search will say so. */
function unlessItThrows<TResult>(run: () => TResult): TResult | undefined {
  try {
    return run();
  } catch (error) {
    if (isWeftError(error)) return undefined;
    throw error;
  }
}

function stepCoverage(judge: Judge): Coverage {
  const { system } = judge;
  const { initial } = system;
  const boundary = (): string | undefined => judge.boundaryOf(judge.sceneOf(initial));
  const isIdle = (): boolean =>
    boundary() !== undefined ||
    system.enabled(initial).every((move) => {
      const taken = system.take(initial, move);
      return !taken || (!system.hasMovedIn(taken.state) && taken.signals.length === 0);
    });
  // A program, which has no chart, may do all its work as it starts. So may a machine that signals or finishes.
  const ranAtStart =
    system.initialSignals.length > 0 ||
    system.actors.some(({ behaviour }) => !behaviour.outline) ||
    system.actors.every(({ locals }) => locals[0].control.status === 'done');
  if (judge.hasMoved || !system.hasStarted(initial) || ranAtStart || !unlessItThrows(isIdle))
    return { points: [], facts: ['moved'] };
  const reason =
    boundary() === undefined
      ? 'Nothing happens in this model: no step changes its initial state. Give an actor choices, as in ' +
        'actor(machine, { choices: { EVENT: {} } }), and see that their budgets are above 0.'
      : `Nothing happens in this model: its initial state fails the constraint "${boundary()}". Widen that.`;
  return { points: [{ kind: 'no', name: 'steps', reason, coveredBy: ['moved'] }], facts: [] };
}

export function coverageOf(judge: Judge, configuration: Configuration): Coverage {
  const { system, evaluators, promised, triggered } = judge;
  // First, as what follows takes steps and asks questions of its own.
  const events = eventCoverage(system);
  const conditions = evaluators.map((evaluator) => {
    evaluator.reads.watchSample();
    const { points, facts } = mergeCoverage([
      ...conditionCoverage(system, evaluator, configuration),
      fieldCoverage(system, evaluator, configuration),
    ]);
    const isConstraint = judge.constraints.some(({ predicate }) => predicate.evaluator === evaluator);
    const blamed = (point: CoveragePoint): CoveragePoint =>
      isConstraint
        ? { ...point, reason: `The constraint "${evaluator.name}" checks nothing: ${point.reason}` }
        : { ...point, property: evaluator.name };
    return { points: points.map(blamed), facts };
  });
  const triggers = promised.flatMap(({ property: { name }, trigger }): CoveragePoint[] => {
    if (!trigger) return [];
    const { text } = trigger.evaluator;
    const reason = `its trigger is never true${text === undefined ? '. Widen the trigger, or the scope' : `: it returns "${text}", and only true counts`}.`;
    return [{ kind: 'trigger', name, property: name, reason, coveredBy: [`triggered ${name}`], needsSearch: true }];
  });
  const others = [
    ...transientFacts(system),
    ...[...triggered].map((name) => `triggered ${name}`),
    ...(judge.metSpentBudget ? [MET_SPENT_BUDGET] : []),
  ];
  const { points, facts } = mergeCoverage([
    events,
    ...conditions,
    { points: triggers, facts: others },
    messageCoverage(system),
    ownCoverage(judge),
    signalCoverage(judge, configuration),
    stepCoverage(judge),
  ]);
  return { points: points.filter((point) => !system.spec.intended?.includes(intentionOf(point))), facts };
}

/** Shows the judge more states, by turns the oldest and the newest that are left. True if those were all that there are. */
function lookAhead(judge: Judge): boolean {
  const { system } = judge;
  const seen = new Set([system.initial.join()]);
  const frontier = [system.initial];
  for (let turn = 0; frontier.length > 0 && seen.size < LOOKAHEAD; turn++) {
    const state = (turn % 2 === 0 ? frontier.shift() : frontier.pop()) as State;
    unlessItThrows(() => {
      judge.observe(state, [], false);
      if (system.hasStarted(state) && judge.boundaryOf(judge.sceneOf(state)) !== undefined) return;
      for (const move of system.enabled(state)) {
        const next = system.take(state, move)?.state ?? state;
        if (!seen.has(next.join())) frontier.push(next);
        seen.add(next.join());
      }
    });
  }
  return frontier.length === 0;
}

/** Why runs that break nothing are still no pass. What they have merely not come to, such as an optional field, is none. */
export function vacuityOfRun(
  judge: Judge,
  configuration: Configuration,
  coverage = coverageOf(judge, configuration),
): readonly Vacuity[] {
  const { vacuous } = reviewOf(coverage);
  if (vacuous.every(({ coveredBy }) => coveredBy.length === 0)) return vacuous;
  const isComplete = lookAhead(judge);
  const facts = [...coverage.facts, ...coverageOf(judge, configuration).facts];
  return reviewOf({ points: vacuous, facts }).vacuous.filter(({ needsSearch }) => isComplete || !needsSearch);
}
