// The kinds of step that a machine may take by itself.
import type { AnyEventObject } from 'xstate';
import type { Rule as AnyRule, Local } from '../../kernel/behaviour.ts';
import type { ActorSpec, Choice, ChoiceData, InvokeOutcomes } from '../../model/actor.ts';
import type { ActorState } from '../../model/state.ts';
import { covers } from './chart.ts';
import type { ChartControl } from './control.ts';
import { type Child, childFairness, entryFor, familyIn, isRun, type Timer, timerFairness } from './family.ts';
import type { Ref } from './ref.ts';

type Rule = AnyRule<ChartControl>;

const NO_DATA: readonly ChoiceData[] = [{}];

function eventWith(type: string, data: ChoiceData): AnyEventObject {
  if (typeof data !== 'object' || data === null || Array.isArray(data) || 'type' in data) {
    throw new Error('each option must be an object of event fields, without "type".');
  }
  return { type, ...data };
}

function declared(choices: ActorSpec['choices'] = {}): [string, Choice][] {
  return Object.entries(choices).filter((entry): entry is [string, Choice] => entry[1] !== undefined);
}

function choiceRule([name, { role = 'progress', budget, options, allows }]: [string, Choice]): Rule {
  return {
    name,
    role,
    budget,
    declared: true,
    possible: ({ control }) => covers(control.descriptors, name),
    options: (state) => (options ? options(state) : NO_DATA),
    allows,
    eventOf: (data) => eventWith(name, data),
  };
}

const timerRule: Rule = {
  name: 'after',
  role: 'progress',
  possible: (local) => familyIn(local).timers.length > 0,
  // A timer cannot overtake one that started no later and is no longer. Any other order is possible.
  options: (_, local) =>
    familyIn(local).timers.flatMap((timer, index, timers) =>
      timers.slice(0, index).every((earlier) => earlier.delay > timer.delay) ? { timer, index } : [],
    ),
  eventOf: ({ timer, index }) => ({ type: 'weft.timer', index, event: (timer as Timer).event }),
  shown: (data) => {
    const { owner, id, event, to, delay } = data.timer as Timer;
    const timer =
      id === undefined
        ? { timer: event.type, event, to: to?.sessionId, delay }
        : { timer: id.replace(/^xstate\.after\./, '') };
    return owner._parent ? { ...timer, child: owner.address } : timer;
  },
  fairnessOf: ({ timer }) => timerFairness(timer as Timer),
};

function listed(given: InvokeOutcomes['outputs'], { input }: Child): readonly unknown[] {
  return (typeof given === 'function' ? given(input as never) : given) ?? [];
}

const awaited = (local: Local): Child[] => familyIn(local).children.filter((child) => !isRun(child));

function settleRule(spec: ActorSpec, name: 'resolve' | 'reject'): Rule {
  const [list, field, status] =
    name === 'resolve' ? (['outputs', 'output', 'done'] as const) : (['errors', 'error', 'error'] as const);
  return {
    name,
    role: 'progress',
    possible: (local) => awaited(local).length > 0,
    options: (_, local) =>
      awaited(local).flatMap((child) =>
        listed(entryFor(spec, child)?.[list], child).map((value) => ({ child: child.ref, value })),
      ),
    eventOf: ({ child, value }) => {
      const { id } = child as Ref;
      const event = { type: `xstate.${status}.actor.${id}`, actorId: id, [field]: value };
      return { type: 'weft.settle', child, change: { status, [field]: value }, event };
    },
    shown: ({ child, value }) => ({ invoke: (child as Ref).address, [field]: value }),
    fairnessOf: ({ child }) => childFairness(child as Ref),
  };
}

/** What a callback or an observable sends by itself, and the choices of a child machine. */
function childRules(spec: ActorSpec, entry: InvokeOutcomes): Rule[] {
  const own = (local: Local): Child[] => familyIn(local).children.filter((child) => entryFor(spec, child) === entry);
  const sending: Rule = {
    name: 'sendBack',
    role: entry.role ?? 'optional',
    budget: entry.budget,
    declared: true,
    possible: (local) => own(local).length > 0,
    options: (_, local) =>
      own(local).flatMap((child) =>
        listed(entry.sends, child).map((value) => ({ child: child.ref, value, kind: child.kind })),
      ),
    eventOf: ({ child, value, kind }) => {
      const { id, _parent: parent } = child as Ref;
      if (kind === 'observable') {
        return { type: 'weft.settle', child, change: { context: value }, event: { type: `xstate.snapshot.${id}` } };
      }
      if (typeof (value as AnyEventObject)?.type !== 'string')
        throw new Error(`what "${id}" sends needs a string "type".`);
      return { type: 'weft.child', child: parent, event: value };
    },
    shown: ({ child, value }) => ({ invoke: (child as Ref).address, value }),
    // Apart from its end, which a stream that keeps sending would otherwise never owe.
    fairnessOf: ({ child }) => `${childFairness(child as Ref)} sends`,
  };
  const choosing = declared(entry.choices).map(([name, { role = 'progress', budget, options }]): Rule => {
    const able = (local: Local): Child[] =>
      own(local).filter(({ control }) => covers(control?.descriptors ?? [], name));
    const stateOf = ({ children }: ActorState, ref: Ref): ActorState =>
      ({ ...children.find(({ id }) => id === ref.sessionId), children: [] }) as unknown as ActorState;
    return {
      name,
      role,
      budget,
      declared: true,
      possible: (local) => able(local).length > 0,
      options: (state, local) =>
        able(local).flatMap(({ ref }) =>
          (options?.(stateOf(state, ref)) ?? NO_DATA).map((data) => ({ child: ref, data })),
        ),
      eventOf: ({ child, data }) => ({ type: 'weft.child', child, event: eventWith(name, data as ChoiceData) }),
      shown: ({ child, data }) => ({ $child: (child as Ref).address, ...(data as ChoiceData) }),
      fairnessOf: ({ child }) => `${childFairness(child as Ref)} ${name}`,
    };
  });
  return [...(entry.sends ? [sending] : []), ...choosing];
}

function crashRule({ budget, inbox }: NonNullable<ActorSpec['crash']>): Rule {
  return {
    name: 'crash',
    role: 'fault',
    budget,
    declared: true,
    possible: ({ control }) => control.status === 'active',
    options: () => (inbox ? [inbox] : ['kept', 'lost']).map((fate) => ({ inbox: fate })),
    eventOf: (data) => ({ type: 'weft.crash', event: { type: 'crash', ...data } }),
  };
}

export function actorRules(spec: ActorSpec): Rule[] {
  return [
    ...declared(spec.choices).map(choiceRule),
    timerRule,
    settleRule(spec, 'resolve'),
    settleRule(spec, 'reject'),
    ...Object.values(spec.invokes ?? {}).flatMap((entry) => childRules(spec, entry)),
    ...(spec.crash ? [crashRule(spec.crash)] : []),
  ];
}
