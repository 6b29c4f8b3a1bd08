// Whether a condition is about actors and states that are there.
import type { Configuration } from '../../model/configure.ts';
import { ModelError } from '../../model/errors.ts';
import type { Machine } from '../../model/state.ts';
import type { Chart } from '../behaviour.ts';
import { hostsOf, runs } from '../inspect.ts';
import type { Question } from '../question.ts';
import { slotOfActor } from '../slots.ts';
import type { System } from '../system.ts';
import { nameOf } from './names.ts';
import type { Coverage, CoveragePoint } from './record.ts';

const GIVE_ID = 'Machines from one factory count as one if they have the same "id".';

const chartsFor = ({ charts }: System, machine: Machine): Chart[] =>
  charts.filter((chart) => runs(chart.machine, machine));

const maySpawn = ({ charts }: System): boolean => charts.some(({ signature }) => /spawn/i.test(signature));

/** An id that two charts share by mistake lets one answer for the other. */
function refuseNamesakes(system: System, { name }: Question, machine: Machine): void {
  const charts = chartsFor(system, machine);
  const [first] = charts;
  if (charts.every((chart) => chart.machine.config === first.machine.config || chart.signature === first.signature))
    return;
  throw new ModelError(
    `The property "${name}" is about "${machine.id}", but different charts have that id, and one could answer for ` +
      'another. Give each its own id, or build them from one chart with provide().',
  );
}

/** Whether one actor more could only help the property to pass. */
const isLenient = ({ condition, isNegated }: Question): boolean => (condition.scope === 'some') !== isNegated;

/** Refuses what the charts alone show to be a mistake. */
export function refuseMisaimed(system: System, question: Question): void {
  const { condition, name } = question;
  if (condition.scope === 'system') return;
  if (isLenient(question)) refuseNamesakes(system, question, condition.machine);
  if (chartsFor(system, condition.machine).length > 0 || maySpawn(system)) return;
  throw new ModelError(`The property "${name}" is about "${condition.machine.id}", which no actor runs. ${GIVE_ID}`);
}

/** The actors and children that the same code made as `machine`, and that no property is about. */
function lookalikesOf(system: System, machine: Machine, named: readonly Machine[]): string[] {
  const own = machine.config.id === undefined ? chartsFor(system, machine) : [];
  const isLeftOut = (chart: Chart): boolean =>
    own.some(({ signature }) => signature === chart.signature) && !named.some((other) => runs(chart.machine, other));
  return system.actors.flatMap(({ id, behaviour: { outline } }) =>
    outline && [outline.chart, ...outline.started].some(isLeftOut) ? id : [],
  );
}

function actorCoverage(system: System, question: Question, { properties }: Configuration): Coverage {
  const { scope } = question.condition;
  const points: CoveragePoint[] = [];
  const facts: string[] = [];
  const found = new Map(question.found);
  // With one actor, eachPair is never asked, and so has found nothing.
  if (question.condition.scope === 'pair' && !question.isWhole)
    found.set(question.condition.machine, { most: question.slots.length, asOne: false });
  const named = properties
    .flatMap((one) => ('condition' in one ? [one.condition] : [one.goal, one.trigger ?? one.goal]))
    .flatMap((condition) => ('machine' in condition ? condition.machine : []));
  for (const [machine, { most, asOne }] of found) {
    if (scope === 'system') refuseNamesakes(system, question, machine);
    const hosts = hostsOf(system, machine);
    for (const [actor, { id, behaviour }] of system.actors.entries()) {
      const spawns = [...(behaviour.outline?.started ?? [])].some((chart) => runs(chart.machine, machine));
      if (!spawns || (hosts.includes(slotOfActor(actor)) && (scope !== 'pair' || question.isWhole))) continue;
      const reason = `${id} spawns "${machine.id}" too, which went unjudged. Name it in that machine's setup({ actors }).`;
      points.push({ kind: 'actor', name: id, reason, coveredBy: [] });
    }
    const enough = `${question.name} finds enough of ${nameOf(machine)}`;
    const mayGrow = maySpawn(system) || system.actors.some(({ behaviour }) => behaviour.outline?.declared.length);
    if (most >= (scope === 'pair' ? 2 : 1)) facts.push(enough);
    else {
      const cause =
        most === 0
          ? `no actor ever runs "${machine.id}"`
          : `eachPair needs two actors that run "${machine.id}", and there is one`;
      const coveredBy = mayGrow ? [enough] : [];
      points.push({
        kind: 'machine',
        name: machine.id,
        reason: `${cause}. ${GIVE_ID}`,
        coveredBy,
        needsSearch: mayGrow,
      });
    }
    if (asOne || (scope === 'some' && !question.isNegated)) continue;
    for (const id of lookalikesOf(system, machine, [...named, ...found.keys()])) {
      const advice = scope === 'system' ? ' For one actor, use one().' : '';
      const reason = `it leaves out ${id}, whose machine the same code made. ${GIVE_ID}${advice}`;
      points.push({ kind: 'actor', name: id, reason, coveredBy: [] });
    }
  }
  return { points, facts };
}

/** The states and tags that have been entered within a step, and those in which a step has ended. */
export function transientFacts({ actors }: System): string[] {
  return actors
    .flatMap(({ behaviour }) => [...(behaviour.outline?.entered ?? [])])
    .flatMap(([chart, names]) => {
      const machine = nameOf(chart.machine);
      return (['passed', 'rested'] as const).flatMap((how) => [...names[how]].map((key) => `${machine} ${how} ${key}`));
    });
}

/** Why a name that a condition asks about means nothing to the charts that it asks. */
function mistakeIn(system: System, asked: readonly Chart[], what: string, name: string): string {
  const isKnown = system.charts.some((chart) => chart[what === 'tag' ? 'tags' : 'states'].has(name));
  const inner = asked.flatMap(({ states }) => [...states]).find((path) => `.${path}`.endsWith(`.${name}`));
  if (what === 'value' && inner) {
    return `it compares "value" with "${name}", which it never equals: the value of nested states is an object. Use matches("${inner}").`;
  }
  const owners = isKnown ? 'only other machines than the ones that it asks have' : 'no machine has';
  const valid = new Set(asked.flatMap((chart) => [...chart[what === 'tag' ? 'tags' : 'states']]));
  return `it asks about the ${what === 'tag' ? 'tag' : 'state'} "${name}", which ${owners}. Valid: ${[...valid].join(', ') || 'none'}.`;
}

function nameCoverage(system: System, question: Question): Coverage {
  const points: CoveragePoint[] = [];
  const facts: string[] = [];
  for (const [key, machines] of question.names) {
    const [what, name] = [key.slice(0, key.indexOf(' ')) as 'state' | 'tag' | 'value', key.slice(key.indexOf(' ') + 1)];
    const kind = what === 'tag' ? 'tag' : 'state';
    const asked = [...machines].flatMap((machine) => (machine ? chartsFor(system, machine) : []));
    const exists = `${question.name} can meet ${key}`;
    // An actor that is no machine has no chart to tell by.
    if (machines.has(undefined) || asked.some((chart) => chart[`${what}s`].has(name))) facts.push(exists);
    else points.push({ kind, name, reason: mistakeIn(system, asked, what, name), coveredBy: [exists] });
    if (machines.has(undefined)) continue;
    const [armedBy, coveredBy] = ['passed', 'rested'].map((how) =>
      asked.map((chart) => `${nameOf(chart.machine)} ${how} ${kind} ${name}`),
    );
    const reason =
      `it asks about the ${kind} "${name}", which is entered but always left within the same step, so no property ` +
      'sees it. Emit a signal on entry, and watch that with never().';
    if (facts.includes(exists)) points.push({ kind, name, reason, armedBy, coveredBy, needsSearch: true });
  }
  return { points, facts };
}

export function conditionCoverage(system: System, question: Question, configuration: Configuration): Coverage[] {
  return [actorCoverage(system, question, configuration), nameCoverage(system, question)];
}
