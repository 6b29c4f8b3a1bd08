// Devices as an actor of the kernel. Its context is the fields of its devices, and its own steps are their faults.
import { z } from 'zod';
import { type Behaviour, type Control, customActor, type Rule } from '../kernel/behaviour.ts';
import { EVERYTHING, type Footprint, together } from '../kernel/footprint.ts';
import type { ChoiceData, CustomActor } from '../model/actor.ts';
import { call, reply } from '../model/effects.ts';
import { buildsFormat1 } from '../model/format-1.ts';
import type { StepRecord } from '../model/model.ts';
import type { AnyEvent } from '../model/state.ts';
import type { Answer, Call, Fault, Notice, Posted, Update } from './device.ts';
import { type AnyDevice, deviceOf, devicesOf } from './registry.ts';

export interface DeviceContext {
  /** The default id of this actor, which tells what devices it holds. */
  readonly deviceActor: string;
}

interface Outcome {
  readonly context: DeviceContext;
  readonly posts: readonly Posted[];
  readonly effects: readonly AnyEvent[];
  readonly answer?: Answer;
}

const CONTROL: Control = {
  id: 0,
  value: 'on',
  status: 'active',
  waiting: false,
  matches: (value) => value === 'on',
  hasTag: () => false,
};

export function firstContext(deviceActor: string, options: object): DeviceContext {
  const given = buildsFormat1() ? { ...options, bareDisk: true } : options;
  return Object.assign({ deviceActor }, ...devicesOf(deviceActor).map((device) => device.start(given)));
}

function updated(context: DeviceContext, updates: readonly (Update<object> | undefined)[]): Outcome {
  return {
    context: Object.assign({ ...context }, ...updates.map((update) => update?.set)),
    posts: updates.flatMap((update) => update?.posts ?? []),
    effects: updates.flatMap((update) => update?.effects ?? []),
  };
}

export function afterCall(context: DeviceContext, call: Call, owner: string): Outcome & { answer: Answer } {
  const calls = devicesOf(context.deviceActor).flatMap((device) => device.calls);
  if (!calls.includes(call.call)) throw new Error(`"${call.call}" is none of ${calls.join(', ')}.`);
  const update = deviceOf(call).perform(context, call, owner);
  return { ...updated(context, [update]), answer: update.answer };
}

export function afterNotice(context: DeviceContext, notice: Notice): Outcome {
  const updates = devicesOf(context.deviceActor).map((device) => device.hear?.(context, notice));
  return updated(context, updates);
}

/** Each device's part in the fault of this name. */
const partsOf = ({ deviceActor }: DeviceContext, name: string): Fault<object>[] =>
  devicesOf(deviceActor).flatMap(({ faults = {} }) => (Object.hasOwn(faults, name) ? faults[name] : []));

const canStrike = (parts: readonly Fault<object>[], context: object): boolean =>
  parts.length > 0 && parts.every((part) => part.possible?.(context) ?? true);

function react(context: DeviceContext, event: AnyEvent): Outcome | undefined {
  if (devicesOf(context.deviceActor).some((device) => device.event === event.type)) {
    const outcome = afterCall(context, event as AnyEvent & Call, event.owner ?? '');
    return event.isTold ? { ...outcome, answer: undefined } : outcome;
  }
  if (event.type.startsWith('weft.')) return afterNotice(context, event as Notice);
  const parts = partsOf(context, event.type);
  if (!canStrike(parts, context)) return undefined;
  const updates = parts.map((part) => part.strike(context, event));
  return updated(context, updates);
}

/** The posts come first, as the answer may lead to further calls, whose posts must not overtake them. */
function effectsOf({ posts, answer, effects }: Outcome): AnyEvent[] {
  return [
    ...posts.map(({ owner, ...mail }) => call(owner, { type: 'process.post', mail })),
    ...(answer ? [reply({ type: 'answer', ...answer })] : []),
    ...effects,
  ];
}

const footprintOfNotice = (device: AnyDevice, context: DeviceContext, notice: Notice): Footprint =>
  device.hear ? (device.noticeFootprint?.(context, notice) ?? EVERYTHING) : {};

function footprintOf(context: DeviceContext, event: AnyEvent): Footprint {
  const devices = devicesOf(context.deviceActor);
  if (devices.some((device) => device.event === event.type)) {
    const made = event as AnyEvent & Call;
    return deviceOf(made).footprint?.(context, made, event.owner ?? '') ?? EVERYTHING;
  }
  if (event.type.startsWith('weft.'))
    return together(devices.map((device) => footprintOfNotice(device, context, event as Notice)));
  return together(partsOf(context, event.type).map((part) => part.footprint ?? EVERYTHING));
}

function faultRule(name: string, parts: readonly Fault<object>[]): Rule {
  const combined = (all: ChoiceData[], options: readonly ChoiceData[] = [{}]): ChoiceData[] =>
    all.flatMap((data) => options.map((option) => ({ ...data, ...option })));
  return {
    name,
    role: 'fault',
    declared: !parts.some(({ isOrdinary }) => isOrdinary),
    possible: ({ context }) => canStrike(parts, context),
    options: ({ context }) => parts.map((part) => part.options?.(context)).reduce(combined, [{}]),
    eventOf: (data) => ({ ...data, type: name }),
  };
}

function deviceBehaviour(kind: string, context: DeviceContext, skips: readonly string[]): Behaviour {
  const names = new Set(devicesOf(kind).flatMap(({ faults = {} }) => Object.keys(faults)));
  const rules = [...names].map((name) => faultRule(name, partsOf(context, name)));
  return {
    code: devicesOf(kind)[0],
    rules: rules.filter((rule) =>
      rule.declared ? rule.possible({ control: CONTROL, context }) : !skips.includes(rule.name),
    ),
    start: () => ({ control: CONTROL, context, effects: [] }),
    footprint: (local, event) => footprintOf(local.context as DeviceContext, event),
    react(local, event) {
      const outcome = react(local.context as DeviceContext, event);
      return outcome && { control: CONTROL, context: outcome.context, effects: effectsOf(outcome) };
    },
  };
}

/** The actor that holds the devices whose `actor` is `kind`. Each device's `start` gets the options. */
export function deviceActor(kind: string, options: object): CustomActor {
  const figures = devicesOf(kind).flatMap(({ params = {} }) => Object.entries(z.object(params).parse(options)));
  const scope = Object.fromEntries(figures.filter((entry): entry is [string, number] => typeof entry[1] === 'number'));
  return { ...customActor((_id, _ids, skips) => deviceBehaviour(kind, firstContext(kind, options), skips)), scope };
}

/** A device's fault as a sentence. Undefined for any other step. */
export function describeFault({ step, before, after }: StepRecord): string | undefined {
  const [earlier, later] = [before, after].map((state) => state.actor(step.actor).context as DeviceContext);
  const clauses = partsOf(earlier, step.do).map((part) => part.describe(earlier, later));
  return clauses.filter(Boolean).join(': ') || undefined;
}
