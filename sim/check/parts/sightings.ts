// Whether a property has checked anything, and what never fired, can only be told from all the parts together.

import { type Traffic, trafficOf } from '../../explore/search/coverage.ts';
import type { Chart } from '../../kernel/behaviour.ts';
import { runs } from '../../kernel/inspect.ts';
import type { Judge } from '../../kernel/judge.ts';
import type { System } from '../../kernel/system.ts';
import { knownFields } from '../../kernel/vacuity.ts';
import type { Machine } from '../../model/state.ts';

/** A machine as every process knows it: by its place among the named charts, or else by its id. Null stands for none. */
type MachineName = number | { id: string } | null;

/** What one search has come across, as JSON. Charts go by their places among the named ones. */
export interface Sightings extends Traffic {
  readonly fired: readonly number[];
  readonly fields: readonly string[];
  readonly triggered: readonly string[];
  readonly metSpentBudget: boolean;
  readonly actors: readonly {
    readonly handled: readonly string[];
    readonly started: readonly number[];
    readonly entered: readonly (readonly [chart: number, passed: readonly string[], rested: readonly string[]])[];
  }[];
  readonly questions: readonly {
    readonly key: string;
    readonly text?: string;
    readonly names: readonly (readonly [name: string, machines: readonly MachineName[]])[];
    readonly found: readonly (readonly [machine: MachineName, most: number, asOne: boolean])[];
  }[];
}

function namedCharts({ actors }: System): Chart[] {
  return actors.flatMap(({ behaviour: { outline } }) => (outline ? [outline.chart, ...outline.declared] : []));
}

export function hasNamelessChild(system: System): boolean {
  const named = namedCharts(system);
  return system.charts.some((chart) => !named.includes(chart));
}

/** A property may have two questions, and a constraint may have a property's name. */
function keysOf({ questions }: Judge): string[] {
  const names = questions.map(({ name }) => name);
  return names.map((name, at) => `${name} ${names.slice(at).filter((other) => other === name).length}`);
}

/** The system must have no nameless child. */
export function sightingsOf(judge: Judge): Sightings {
  const { system } = judge;
  const charts = namedCharts(system);
  const nameOf = (machine: Machine | undefined): MachineName => {
    if (!machine) return null;
    const place = charts.findIndex((chart) => runs(chart.machine, machine));
    return place < 0 ? { id: machine.id } : place;
  };
  const keys = keysOf(judge);
  return {
    ...trafficOf(system),
    fired: system.actions.flatMap(({ fired }, at) => (fired ? at : [])),
    fields: knownFields(system, judge.questions),
    triggered: [...judge.triggered],
    metSpentBudget: judge.metSpentBudget,
    actors: system.actors.map(({ behaviour: { outline } }) => ({
      handled: [...(outline?.handled ?? [])],
      started: [...(outline?.started ?? [])].map((chart) => charts.indexOf(chart)),
      entered: [...(outline?.entered ?? [])].map(([chart, { passed, rested }]) => [
        charts.indexOf(chart),
        [...passed],
        [...rested],
      ]),
    })),
    questions: judge.questions.map(({ text, names, found }, at) => ({
      key: keys[at],
      text,
      names: [...names].map(([name, machines]) => [name, [...machines].map(nameOf)]),
      found: [...found].map(([machine, { most, asOne }]) => [nameOf(machine), most, asOne]),
    })),
  };
}

function addAll<TItem>(set: ReadonlySet<TItem>, items: readonly TItem[]): void {
  for (const item of items) (set as Set<TItem>).add(item);
}

/** Leaves a new judge, and its system, as if they had come across all this themselves. */
export function absorb(judge: Judge, all: readonly Sightings[]): Traffic {
  const { system } = judge;
  const charts = namedCharts(system);
  const unknown = new Map<string, Machine>();
  const machineOf = (name: MachineName): Machine | undefined => {
    if (name === null) return undefined;
    if (typeof name === 'number') return charts[name].machine;
    // No actor runs it, so its name is all that there is to say.
    if (!unknown.has(name.id)) unknown.set(name.id, { id: name.id, config: {} } as Machine);
    return unknown.get(name.id);
  };
  const keys = keysOf(judge);
  for (const { fired, fields, triggered, metSpentBudget, actors, questions } of all) {
    for (const at of fired) system.actions[at].fired = true;
    addAll(system.fieldsElsewhere, fields);
    addAll(judge.triggered, triggered);
    judge.metSpentBudget ||= metSpentBudget;
    for (const [at, { handled, started, entered }] of actors.entries()) {
      const { outline } = system.actors[at].behaviour;
      if (!outline) continue;
      addAll(outline.handled, handled);
      addAll(
        outline.started,
        started.map((place) => charts[place]),
      );
      for (const [place, passed, rested] of entered) {
        const names = outline.entered.get(charts[place]) ?? { passed: new Set(), rested: new Set() };
        (outline.entered as Map<Chart, typeof names>).set(charts[place], names);
        addAll(names.passed, passed);
        addAll(names.rested, rested);
      }
    }
    for (const { key, text, names, found } of questions) {
      const question = judge.questions[keys.indexOf(key)];
      if (!question) continue;
      question.text ??= text;
      for (const [name, machines] of names)
        question.names.set(name, new Set([...(question.names.get(name) ?? []), ...machines.map(machineOf)]));
      for (const [name, most, asOne] of found) question.noteFound(machineOf(name) as Machine, most, asOne);
    }
  }
  return { emitted: all.flatMap(({ emitted }) => emitted), strays: all.flatMap(({ strays }) => strays) };
}
