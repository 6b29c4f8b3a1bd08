import { sameJson } from '../../kernel/json.ts';
import { SeededRandom } from '../../kernel/seeded-random.ts';
import type { System } from '../../kernel/system.ts';
import type { Params } from '../../model/model.ts';
import { type Plan, type PlannedStep, rename } from './plan.ts';
import { type Manner, movesOf } from './planned.ts';

/** A change to try. */
export interface Edit extends Manner {
  readonly entries: readonly PlannedStep[];
  readonly params?: Params;
  /** Worth having even if no step goes, as it lowers one step's actor or data and leaves the earlier steps alone. */
  readonly simplifies?: boolean;
}

export interface Subject extends Plan {
  /** The system to which the entries' states belong. */
  readonly system: System;
  /** Parameters to try, each with the actors that it keeps. */
  simpler(): readonly { params: Params; actors: readonly string[] }[];
}

/** Lists edits lazily, as most lists are left at an early success. */
type Pass = (subject: Subject) => Iterable<() => Edit>;

/** Passes that cost the square of the length are for schedules up to this long. */
const SHORT = 60;
/** Past this length, trying every pass on every step takes too long. */
export const LONG = 500;
const COMMON_KINDS = 12;
const MENDS = 4;
const SIMPLEST_OPTIONS = 24;

function peersOf({ actors }: System, id: string): string[] {
  const nameOf = ({ behaviour: { code } }: System['actors'][number]): unknown => ('id' in code ? code.id : code);
  const [name] = actors.filter((actor) => actor.id === id).map(nameOf);
  return actors.filter((actor) => actor.id !== id && nameOf(actor) === name).map((actor) => actor.id);
}

function swapActors(entries: readonly PlannedStep[], first: string, second: string): PlannedStep[] {
  const swap = new Map([
    [first, second],
    [second, first],
  ]);
  return entries.map((entry) => ({
    ...entry,
    step: { ...rename(entry.step, swap), do: entry.step.do },
    sends: rename(entry.sends, swap),
    carries: rename(entry.carries, swap),
  }));
}

function handOver(entries: readonly PlannedStep[], work: readonly PlannedStep[], actor: string): PlannedStep[] {
  return entries.map((entry) => (work.includes(entry) ? { ...entry, step: { ...entry.step, actor } } : entry));
}

/** Steps that start something. The rest only carry messages, and go when their cause does. */
function causes(entries: readonly PlannedStep[]): PlannedStep[] {
  return entries.filter(({ carries }) => !carries);
}

function without(entries: readonly PlannedStep[], gone: readonly PlannedStep[]): PlannedStep[] {
  const removed = new Set(gone);
  return entries.filter((entry) => !removed.has(entry));
}

/** Stretches of one size, the later ones first. Of two alike in a row, removing one is as good as removing the other. */
function* stretches(entries: readonly PlannedStep[], size: number, loop: Plan['loop']): Generator<PlannedStep[]> {
  let later: PlannedStep[] = [];
  for (let end = entries.length; end > 0; end -= size) {
    const stretch = entries.slice(Math.max(0, end - size), end);
    const repeats = ({ frame, step }: PlannedStep, index: number): boolean =>
      frame !== loop && later[index]?.frame === frame + size && sameJson(step, later[index].step);
    if (!stretch.every(repeats)) yield stretch;
    later = stretch;
  }
}

/** Removes halves of `among`, then quarters, and so on down to single steps. */
function* removeByHalves({ entries, loop }: Subject, among: readonly PlannedStep[]): ReturnType<Pass> {
  for (let size = 2 ** Math.floor(Math.log2(among.length)); size >= 1; size /= 2) {
    for (const stretch of stretches(among, size, loop)) yield () => ({ entries: without(entries, stretch) });
  }
}

/** In a long run, what does not matter is often one kind of step that comes up all through it. */
const removeKinds: Pass = function* ({ entries }) {
  if (entries.length <= LONG) return;
  const kinds = new Map<string, PlannedStep[]>();
  for (const entry of causes(entries)) {
    for (const kind of [entry.step.do, `${entry.step.actor}\n${entry.step.do}`]) {
      (kinds.get(kind) ?? kinds.set(kind, []).get(kind))?.push(entry);
    }
  }
  const commonest = [...kinds.values()].sort((first, second) => second.length - first.length).slice(0, COMMON_KINDS);
  for (const gone of commonest) yield () => ({ entries: without(entries, gone) });
};

const removeCauses: Pass = (subject) => removeByHalves(subject, causes(subject.entries));

const removeSteps: Pass = (subject) =>
  subject.entries.some(({ carries }) => carries) ? removeByHalves(subject, subject.entries) : [];

/** This pass is why no single step can be deleted from the result. */
const removeVerbatim: Pass = function* ({ entries, loop }) {
  for (const single of stretches(entries, 1, loop)) yield () => ({ entries: without(entries, single), verbatim: true });
};

const lowerParams: Pass = function* ({ entries, system, simpler }) {
  for (const { params, actors } of simpler()) {
    const under = (edited: readonly PlannedStep[]): Edit => ({
      entries: edited.filter(({ step }) => actors.includes(step.actor)),
      params,
    });
    yield () => under(entries);
    for (let seed = 0; seed < MENDS; seed++) yield () => ({ ...under(entries), mend: new SeededRandom(seed, 0) });
    for (const { id } of system.actors.filter((actor) => !actors.includes(actor.id))) {
      const peers = peersOf(system, id);
      // The actor that goes may be one that matters. So any peer may go in its place, and any other take on the work.
      const swaps = peers.map((leaver) => swapActors(entries, id, leaver));
      for (const swapped of swaps) yield () => under(swapped);
      for (const swapped of [entries, ...swaps]) {
        const work = causes(swapped).filter(({ step }) => step.actor === id);
        for (const heir of work.length > 0 ? peers : []) yield () => under(handOver(swapped, work, heir));
      }
    }
  }
};

/** What named the removed step's work, as an insert names its anchor, names something else instead. */
const removeAndMend: Pass = function* ({ entries }) {
  const lastWithData = causes(entries).findLast(({ step }) => step.with)?.frame ?? 0;
  for (const entry of causes(entries)
    .filter(({ frame }) => frame < lastWithData)
    .reverse()) {
    for (let seed = 0; seed < (entries.length <= SHORT ? MENDS : 1); seed++) {
      yield () => ({ entries: without(entries, [entry]), mend: new SeededRandom(seed, entry.frame) });
    }
  }
};

/** Gives a step to a peer, which may spare its deliveries. */
const reassign: Pass = function* ({ entries, system }) {
  for (const entry of causes(entries)) {
    for (const actor of peersOf(system, entry.step.actor)) {
      yield () => ({
        entries: handOver(entries, [entry], actor),
        simplifies: system.ids.indexOf(actor) < system.ids.indexOf(entry.step.actor),
      });
    }
  }
};

const removePairs: Pass = function* ({ entries }) {
  if (entries.length > SHORT) return;
  for (const [index, first] of entries.entries()) {
    for (const second of entries.slice(index + 1)) yield () => ({ entries: without(entries, [first, second]) });
  }
};

/** Options are listed simplest first. Tries the very first ones, then closes in on the present one by halves. */
const simplifyChoices: Pass = function* ({ entries, system }) {
  for (const entry of causes(entries).filter(({ step }) => step.with)) {
    const moves = movesOf(system, entry.before, entry.step);
    const eventId = system.find(entry.before, entry.step)?.eventId;
    const listedAt = moves.findIndex((move) => move.eventId === eventId);
    const present = listedAt < 0 ? moves.length : listedAt;
    const lower = new Set(Array.from({ length: Math.min(present, SIMPLEST_OPTIONS) }, (_, index) => index));
    for (let gap = present >> 1; gap > 0; gap >>= 1) lower.add(present - gap);
    for (const index of lower) {
      yield () => ({
        entries: entries.map((other) => (other === entry ? { ...entry, step: moves[index].step } : other)),
        simplifies: true,
      });
    }
  }
};

/** The cheap and bold come first. */
export const passes: readonly Pass[] = [
  removeKinds,
  removeCauses,
  lowerParams,
  removeSteps,
  removeAndMend,
  removeVerbatim,
  reassign,
  removePairs,
  simplifyChoices,
];
