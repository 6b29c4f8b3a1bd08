// Signs that a property passes because it checks nothing.
import { distance } from 'fastest-levenshtein';
import { ModelError } from '../model/errors.ts';
import type { Machine } from '../model/state.ts';
import type { Chart } from './behaviour.ts';
import { hostsOf, runs } from './inspect.ts';
import type { Question } from './question.ts';
import { slotOfActor } from './slots.ts';
import type { System } from './system.ts';

const GIVE_ID = 'Machines from one factory count as one if they have the same "id".';

function chartsFor({ charts }: System, machine: Machine): Chart[] {
  return charts.filter((chart) => runs(chart.machine, machine));
}

/** The charts that the same code made as `machine`'s, and that it does not stand for. */
function lookalikesOf(system: System, machine: Machine): Chart[] {
  const own = chartsFor(system, machine);
  const alike = (chart: Chart): boolean => own.some(({ signature }) => signature === chart.signature);
  return machine.config.id === undefined ? system.charts.filter((chart) => !own.includes(chart) && alike(chart)) : [];
}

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

/** Refuses what the charts alone show to be a mistake. `lenient` if one actor more could only help it to pass. */
export function refuseMisaimed(system: System, question: Question, lenient: boolean): void {
  const { condition, name } = question;
  if (condition.scope === 'system') return;
  if (lenient) refuseNamesakes(system, question, condition.machine);
  if (chartsFor(system, condition.machine).length > 0) return;
  if (system.charts.some(({ signature }) => /spawn/i.test(signature))) return;
  throw new ModelError(`The property "${name}" is about "${condition.machine.id}", which no actor runs. ${GIVE_ID}`);
}

/** Why it has too few actors to compare, if the charts alone show that. */
export function lacksPair({ condition, slots, isWhole }: Question): string | undefined {
  if (condition.scope !== 'pair' || isWhole || slots.length > 1) return undefined;
  return `eachPair needs two actors that run "${condition.machine.id}", and there is one. ${GIVE_ID}`;
}

function lacksActors(system: System, question: Question): string | undefined {
  const { scope } = question.condition;
  for (const [machine, { most, asOne }] of question.found) {
    if (scope === 'system') refuseNamesakes(system, question, machine);
    const hosts = hostsOf(system, machine);
    const stray = system.actors.find(({ behaviour: { outline } }, actor) => {
      const spawns = [...(outline?.started ?? [])].some((chart) => runs(chart.machine, machine));
      return spawns && (!hosts.includes(slotOfActor(actor)) || (scope === 'pair' && !question.isWhole));
    });
    if (stray)
      return `${stray.id} spawns "${machine.id}" too, which went unjudged. Name it in that machine's setup({ actors }).`;
    if (most === 0) return `no actor ever runs "${machine.id}". ${GIVE_ID}`;
    if (most === 1 && scope === 'pair') return `eachPair never has two actors that run "${machine.id}".`;
    if (most === 1 && scope === 'system' && !asOne && lookalikesOf(system, machine).length > 0) {
      return `all() finds one actor, and leaves out others that look the same. ${GIVE_ID} For one actor, use one().`;
    }
  }
  return undefined;
}

/** The states that it names in `matches`, in `hasTag` or in a comparison with `value`, each with whom it asks. */
function namesIn(system: System, { names, found, condition }: Question): Map<string, Set<Machine | undefined>> {
  const source = String(condition.test);
  const compared = [...source.matchAll(/(?<![\w.])(?:(\w+)\.)?value\s*[!=]==?\s*(['"`])([^'"`]+)\2/g)];
  // Only of an actor that the test is given is it sure that `value` is a state.
  const [given] = condition.scope === 'system' ? [''] : source.split(/=>|\)/, 1);
  const isActor = (owner: string | undefined): boolean =>
    (owner ? new RegExp(`(^|[(,]\\s*)${owner}\\s*(,|$)`) : /^[^:]*[{,]\s*value\s*[,}]/).test(
      owner ? given.replace(/\{.*\}/s, '') : given,
    );
  const states = compared.flatMap(([, owner, , name]) =>
    isActor(owner) || system.charts.some((chart) => chart.states.has(name)) ? name : [],
  );
  const asked = system.charts.filter(
    (chart) => condition.scope === 'system' || [...found.keys()].some((machine) => runs(chart.machine, machine)),
  );
  return new Map([
    ...states.map((name) => [`state ${name}`, new Set(asked.map(({ machine }) => machine))] as const),
    ...names,
  ]);
}

function namesInVain(system: System, question: Question): string | undefined {
  const outlines = system.actors.flatMap(({ behaviour }) => behaviour.outline ?? []);
  for (const [key, machines] of namesIn(system, question)) {
    const [what, name] = [key.slice(0, key.indexOf(' ')) as 'state' | 'tag', key.slice(key.indexOf(' ') + 1)];
    if (machines.has(undefined)) continue;
    const asked = system.charts.filter(({ machine }) => [...machines].some((other) => other && runs(machine, other)));
    if (!asked.some((chart) => chart[`${what}s`].has(name))) {
      const known = system.charts.some((chart) => chart[`${what}s`].has(name));
      return `it asks about the ${what} "${name}", which ${known ? 'only other machines than the ones that it asks have' : 'no machine has'}.`;
    }
    const entered = asked.flatMap((chart) => outlines.flatMap((outline) => outline.entered.get(chart) ?? []));
    if (entered.some(({ passed }) => passed.has(key)) && !entered.some(({ rested }) => rested.has(key))) {
      return (
        `it asks about the ${what} "${name}", which is entered but always left within the same step, so no property ` +
        'sees it. Emit a signal on entry, and watch that with never().'
      );
    }
  }
  return undefined;
}

function fieldsRead({ condition }: Question): string[] {
  return [...new Set([...String(condition.test).matchAll(/\bcontext\??\.([\w$]+)/g)].map((match) => match[1]))];
}

const latestFields = ({ actors, fieldsElsewhere }: System): string[] => [
  ...actors.flatMap(({ locals }) => Object.keys(locals.at(-1)?.context ?? {})),
  ...fieldsElsewhere,
];

/** The fields that bear on these questions, and that are no mistake. */
export function knownFields(system: System, questions: readonly Question[]): string[] {
  const read = questions.flatMap((question) => {
    const stray = strayFields(system, question);
    return fieldsRead(question).filter((name) => !stray.includes(name));
  });
  return [...new Set([...latestFields(system), ...read])];
}

/** The fields that it reads of a context, and that no context has had and no chart mentions. */
export function strayFields({ actors, charts, fieldsElsewhere }: System, question: Question): string[] {
  const hasField = (name: string): boolean =>
    fieldsElsewhere.has(name) ||
    actors.some(({ locals, behaviour }) =>
      locals.some((local) =>
        [local, ...(behaviour.childrenOf?.(local) ?? [])].some(({ context }) => name in Object(context)),
      ),
    );
  const isMentioned = (name: string): boolean =>
    charts.some(({ signature }) => signature.split(/[^\w$]+/).includes(name));
  return fieldsRead(question).filter((name) => !hasField(name) && !isMentioned(name));
}

/** A field may be absent because only a flaw sets it. So this takes a near miss of a real one. */
function mistypedField(system: System, question: Question): string | undefined {
  const fields = latestFields(system);
  for (const name of strayFields(system, question)) {
    const meant = fields.find(
      (field) => distance(field.toLowerCase(), name.toLowerCase()) <= Math.min(2, name.length / 3),
    );
    if (meant) return `it reads "context.${name}", which no context has. Did you mean "${meant}"?`;
  }
  return undefined;
}

/** After a complete search: why the condition has checked nothing, if so. */
export function vacuityOf(system: System, question: Question): string | undefined {
  return (
    lacksPair(question) ??
    lacksActors(system, question) ??
    namesInVain(system, question) ??
    mistypedField(system, question)
  );
}

/** The actors that look like those that it is about, and are left out. */
export function leftOutOf(system: System, { found }: Question): string[] {
  const charts = [...found.keys()].flatMap((machine) => lookalikesOf(system, machine));
  return system.actors
    .filter(({ behaviour }) => charts.includes(behaviour.outline?.chart as Chart))
    .map(({ id }) => id);
}
