// Turns what a step has left running into a local state.
import type { AnyMachineSnapshot } from 'xstate';
import type { Local, Reaction } from '../../kernel/behaviour.ts';
import { mapLeaves, walk } from '../../kernel/codec.ts';
import type { Release } from '../../kernel/outputs.ts';
import { messageOf } from '../../model/errors.ts';
import { type ChartControl, controlOf } from './control.ts';
import { type Child, childFairness, type Family, familyIn, type Timer, timerFairness } from './family.ts';
import { Ref, RUNNING } from './ref.ts';
import type { FamilyStep } from './step.ts';

function refsIn(value: unknown): Set<Ref> {
  const refs = new Set<Ref>();
  walk(value, (found) => !(found instanceof Ref) || refs.add(found));
  return refs;
}

/** The children that still matter: those that run, and the finished machines that their parents can still look at. */
function survivors(step: FamilyStep): Child[] {
  return [...step.members.values()].flatMap((member): Child[] => {
    const { self: ref, birth, snapshot, systemId, phase } = member;
    const parent = ref._parent && step.memberOf(ref._parent);
    const siblings = Object.entries((parent?.phase === RUNNING && parent.snapshot.children) || {});
    const listedAs = siblings.find(([, sibling]) => sibling === ref)?.[0];
    const finished = birth.kind === 'machine' && snapshot.status === 'done' && listedAs !== undefined;
    if (member === step.root || !(phase === RUNNING || finished)) return [];
    const control = birth.kind === 'machine' ? controlOf(snapshot as AnyMachineSnapshot) : undefined;
    return [{ ...birth, ref, systemId, listedAs, control, context: snapshot.context, output: snapshot.output }];
  });
}

/** Gives each child born in this step a lasting reference, which no other reference still in use equals. */
function named<TData>(step: FamilyStep, data: TData): TData {
  const used = refsIn(data);
  const taken = new Set<Ref>();
  for (const ref of used) for (let old: Ref | undefined = ref; old; old = old._parent) taken.add(old);
  const names = new Map<unknown, Ref>();
  for (const ref of step.born) {
    if (!taken.has(ref)) continue;
    const parent = names.get(ref._parent) ?? ref._parent;
    let generation = 0;
    while (taken.has(Ref.of(ref.id, parent, generation))) generation++;
    names.set(ref, Ref.of(ref.id, parent, generation));
    taken.add(Ref.of(ref.id, parent, generation));
  }
  return mapLeaves(data, (leaf) => names.get(leaf) ?? leaf);
}

/** Timers that start in one step start together, so the shortest counts as the earliest. */
function ordered(timers: readonly Timer[], before: readonly Timer[]): Timer[] {
  const started = timers.filter((timer) => !before.includes(timer));
  return [...timers.filter((timer) => before.includes(timer)), ...started.sort((a, b) => a.delay - b.delay)];
}

/** The fairness constraints that end in this step and begin anew: those of a timer or an invoke started again. */
function restarted(step: FamilyStep, before: Family, after: Family): Release[] {
  const timers = before.timers.filter((timer) => !step.timers.includes(timer)).map(timerFairness);
  const children = before.children.flatMap(({ ref }) =>
    step.memberOf(ref)?.phase === RUNNING ? [] : childFairness(ref),
  );
  if (timers.length + children.length === 0) return [];
  const present = [...after.timers.map(timerFairness), ...after.children.map(({ ref }) => childFairness(ref))];
  const constraints = [...timers, ...children].filter((fairness) => present.includes(fairness));
  return constraints.length > 0 ? [{ type: 'weft.release', constraints }] : [];
}

export function settle(step: FamilyStep, from?: Local<ChartControl>, given?: Family['given']): Reaction<ChartControl> {
  const snapshot = step.root.snapshot as AnyMachineSnapshot;
  if (snapshot.status === 'error') {
    if (step.unanswered === undefined) throw snapshot.error;
    throw new Error(`no onError handles the failure of "${step.unanswered}": ${messageOf(snapshot.error)}`);
  }
  const control = controlOf(snapshot, from?.control);
  const { context } = snapshot;
  const alone = step.members.size === 1 && step.timers.length === 0;
  if (alone && !from?.hidden && !given) return { control, context, effects: step.effects };

  const before = from ? familyIn(from) : { timers: [], children: [] };
  const active = control.status === 'active';
  const leaving = [...refsIn(step.effects)].filter((ref) => ref._parent && ref.root === step.root.self);
  let data = {
    context,
    effects: step.effects,
    timers: active ? ordered(step.timers, before.timers) : [],
    children: active ? survivors(step) : [],
    abroad: active ? [...new Set([...(before.abroad ?? []), ...leaving])] : [],
  };
  if (step.born.size > 0) data = named(step, data);
  const byAddress = (a: Ref, b: Ref): number => (a.address < b.address ? -1 : 1);
  const family: Family = {
    timers: data.timers,
    children: data.children.toSorted((a, b) => byAddress(a.ref, b.ref)),
    ...(data.abroad.length > 0 && { abroad: data.abroad.toSorted(byAddress) }),
    ...(active && (given ?? before.given) && { given: { ...(given ?? before.given) } as Family['given'] }),
  };
  const empty = family.timers.length + family.children.length === 0 && !family.abroad && !family.given;
  const effects = [...data.effects, ...restarted(step, before, family)];
  return { control, context: data.context, hidden: empty ? undefined : family, effects };
}
