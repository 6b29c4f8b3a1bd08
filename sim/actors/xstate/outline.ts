import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode } from 'xstate';
import type { Chart, Outline } from '../../kernel/behaviour.ts';
import { chartOf, childMachinesOf, covers, descriptorsOf, inlineActionsOf, nodesOf } from './chart.ts';
import { originalOf } from './xstate.ts';

/** A function that is given nothing, or only reads the context and the event, cannot reach the model. */
function isHarmless(action: unknown): boolean {
  const source = String(action);
  const readsOnly = /^[^(]*\(\s*(\{[\s,]*((context|event)\b[\s,]*)*\})?\s*\)/.test(source);
  return (
    readsOnly &&
    !/\.(send|push|pop|shift|unshift|splice|sort|set|add|delete|clear)\(|\bdelete\b|\+\+|--|[^=!<>]=[^=>]/.test(source)
  );
}

const specificName = (action: unknown, place: string): string =>
  `${(action as () => void).name || '(anonymous)'}@${place}`;

/** What one actor's machines say, and what they have done so far. */
export class MachineOutline implements Outline {
  readonly chart: Chart;
  readonly declared: readonly Chart[];
  readonly started: Set<Chart> = new Set();
  readonly entered: Map<Chart, { passed: Set<string>; rested: Set<string> }> = new Map();
  readonly handled: Set<string> = new Set();
  private readonly noted = { passed: new Set<AnyStateNode>(), rested: new Set<AnyStateNode>() };
  private readonly ignored: Set<unknown> = new Set();

  constructor(machine: AnyStateMachine) {
    this.chart = chartOf(machine);
    this.declared = childMachinesOf(machine).map(chartOf);
  }

  private get charts(): Chart[] {
    return [...new Set([this.chart, ...this.declared, ...this.started])];
  }

  expects(type: string, itself = false): boolean {
    return (itself ? [this.chart] : this.charts).some(({ machine }) =>
      covers(descriptorsOf(nodesOf((machine as AnyStateMachine).root)), type),
    );
  }

  namesSystemId(id: string): boolean {
    return this.charts.some(({ signature }) =>
      new RegExp(`systemId\\W+${id.replace(/\W/g, '\\$&')}\\W`).test(signature),
    );
  }

  noteChild(machine: AnyStateMachine): AnyStateMachine {
    this.started.add(chartOf(machine));
    return machine;
  }

  /** What an actor passes through while it starts is no part of any step, and a property may say that it is left. */
  noteMicrostep(type: string, snapshot: AnyMachineSnapshot, starting: boolean): void {
    this.handled.add(type);
    if (!starting) this.note('passed', snapshot);
  }

  note(how: 'passed' | 'rested', snapshot: AnyMachineSnapshot): void {
    for (const node of snapshot._nodes as AnyStateNode[]) {
      if (this.noted[how].has(node)) continue;
      this.noted[how].add(node);
      const chart = chartOf(originalOf(snapshot.machine));
      const names = this.entered.get(chart) ?? { passed: new Set(), rested: new Set() };
      this.entered.set(chart, names);
      for (const name of [`state ${node.path.join('.')}`, ...node.tags.map((tag) => `tag ${tag}`)])
        names[how].add(name);
    }
  }

  /** Why a side effect cannot be left out, if it cannot. xstate names an inline one after the field that holds it. */
  refusalOf(name: string, action: unknown, ignored: readonly string[]): string | undefined {
    if (this.ignored.has(action)) return undefined;
    const inline = this.charts.flatMap(({ machine }) => inlineActionsOf(machine as AnyStateMachine));
    const namesakes = inline.filter(([other]) => (other.name || '(anonymous)') === name);
    const own = namesakes.filter(([other]) => other === action).map(([other, place]) => specificName(other, place));
    const shared = own.length > 0 && namesakes.some(([other]) => String(other) !== String(action));
    if (
      own.some((specific) => ignored.includes(specific)) ||
      (ignored.includes(name) && (!shared || isHarmless(action)))
    ) {
      if (own.length > 0) this.ignored.add(action);
      return undefined;
    }
    const remedy = `Use assign, raise, emit or sendTo, or list "${shared ? own[0] : name}" in ignoreActions.`;
    if (ignored.includes(name)) {
      return `several inline actions are named "${name}", and this one may change the model: ${String(action).slice(0, 80)}. ${remedy}`;
    }
    return `the action "${name}" ${action ? 'is a side effect, which Weft cannot see' : 'has no implementation'}. ${remedy}`;
  }
}
