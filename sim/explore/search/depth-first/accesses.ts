// Takes a step, and gathers the footprints of all the reactions that it consists of. Each way in which a name is touched
// gets a bit, so a set of accesses is one bigint.
import type { Move } from '../../../kernel/actions.ts';
import { EVERYTHING, type Footprint } from '../../../kernel/footprint.ts';
import { actorAt, type State, slotOfActor } from '../../../kernel/slots.ts';
import type { System, Taken } from '../../../kernel/system.ts';
import { ABSENT, PairTable } from '../../../kernel/tables.ts';
import { ReductionInvalidated } from '../space/space.ts';
import { type Group, type Name, nameOf } from './tasks.ts';

export type AccessSet = bigint;

const [READ, UPDATE, WRITE] = [0, 1, 2];

/**
 * Accesses by different tasks get different bits, so that a conflict can be traced to its task. There are very many
 * tasks, so each actor's take turns at this many bits. To share one costs reduction, and never soundness.
 */
const LANES = 8;

/** Something that can be touched. */
class Resource {
  /** By mode, the bits of all who have touched it so. */
  readonly touched: AccessSet[] = [0n, 0n, 0n];
  /** By lane and mode. */
  readonly bits: Map<number, AccessSet> = new Map();
}

type Access = readonly [resource: Resource, mode: number];

/** A footprint with its names looked up. */
interface Part {
  readonly footprint: Footprint;
  readonly actor: number;
  /** Its `reads` come first. */
  readonly accesses: readonly Access[];
}

/** What one step touches. */
export interface Touch {
  readonly accesses: readonly Access[];
  readonly isGlobal: boolean;
  readonly all: AccessSet;
  /** What it would have touched even if it had not been the last of those that it `joins`. */
  readonly alone: AccessSet;
  readonly starts: readonly Name[];
  readonly joins: readonly Name[];
  /** The actors that it kills. */
  readonly kills: readonly number[];
}

const isLasting = ({ updates = [], writes = [] }: Footprint): boolean => updates.length + writes.length > 0;

/** Something was taken to make no difference, and has been seen. The search starts again, and knows better. */
export class NewlyRevealed extends ReductionInvalidated {}

export class Accesses {
  private readonly system: System;
  private readonly revealed: Set<string>;
  private readonly resources: Map<string, Resource>[];
  private readonly everything: Resource = new Resource();
  /** By actor, whatever it has done or undergone that would outlast its crash. Steps update it, and the crash writes it. */
  private readonly lasting: Resource[];
  /** By slot: (local state, event) -> an index into `parts`. */
  private readonly known: PairTable[];
  private readonly parts: Part[] = [];
  private readonly partsBySpelling: Map<string, number> = new Map();
  private readonly stamped: Set<string> = new Set();
  /** By a step's lane and parts. */
  private readonly touches: Map<string, Touch> = new Map();
  private bitCount = 0n;
  private reactions: number[] = [];

  /** `revealed` outlives a restart. */
  constructor(system: System, revealed: Set<string>) {
    this.system = system;
    this.revealed = revealed;
    this.resources = system.components.map(() => new Map());
    this.lasting = system.ids.map(() => new Resource());
    this.known = system.components.map(() => new PairTable());
  }

  /** Whether some actor has something pending that conflicts with every step, though it may not be enabled. */
  isExposed(state: State): boolean {
    return this.system.actors.some(({ behaviour, locals }, at) =>
      behaviour.isExposed?.(locals[state[slotOfActor(at)]]),
    );
  }

  /** Undefined if the move is not enabled. */
  take(state: State, move: Move, group: Group): (Taken & { touch: Touch }) | undefined {
    const { stepper, components } = this.system;
    const { slot } = move.action;
    this.reactions = [slot, state[slot], move.eventId];
    // An inbox that stays as it is has only been read, and no step with a footprint changes one.
    stepper.tracer = (other, local, event, next) => {
      if (next !== local || components[other].behaviour.footprint) this.reactions.push(other, local, event);
    };
    try {
      const taken = this.system.take(state, move);
      return taken && { ...taken, touch: this.touchOf(group, taken.signals.length > 0) };
    } finally {
      stepper.tracer = undefined;
    }
  }

  /** All the accesses, of those that have been seen, that conflict with a step that is not global. */
  conflictsOf({ accesses }: Touch): AccessSet {
    let conflicts = this.everything.touched[WRITE];
    for (const [{ touched }, mode] of accesses) {
      conflicts |= touched[WRITE];
      if (mode !== READ) conflicts |= touched[READ];
      if (mode !== UPDATE) conflicts |= touched[UPDATE];
    }
    return conflicts;
  }

  private touchOf({ name, actor }: Group, signals: boolean): Touch {
    const { reactions, system } = this;
    const lane = name < 0 ? actor : name % (LANES * system.ids.length);
    const numbers: number[] = [];
    for (let at = 0; at < reactions.length; at += 3)
      numbers.push(this.partOf(reactions[at], reactions[at + 1], reactions[at + 2]));
    const key = `${lane} ${signals} ${numbers}`;
    if (!this.touches.has(key)) this.touches.set(key, this.sum(numbers, actor, lane, signals));
    return this.touches.get(key) as Touch;
  }

  private sum(numbers: readonly number[], actor: number, lane: number, signals: boolean): Touch {
    const { system } = this;
    const accesses: Access[] = [];
    const [starts, joins, kills]: number[][] = [[], [], []];
    let beforeJoin: number | undefined;
    let isGlobal = false;
    for (const part of numbers.map((number) => this.parts[number])) {
      const { footprint } = part;
      if (footprint.joins?.length) beforeJoin ??= accesses.length + (footprint.reads?.length ?? 0);
      accesses.push(...part.accesses);
      if (isLasting(footprint)) accesses.push([this.lasting[actor], UPDATE]);
      isGlobal ||= footprint.isGlobal === true;
      for (const id of footprint.starts ?? []) starts.push(nameOf(system, part.actor, id));
      for (const id of footprint.joins ?? []) joins.push(nameOf(system, part.actor, id));
      if (footprint.crashes) kills.push(part.actor);
    }
    if (signals) accesses.push([this.lasting[actor], UPDATE]);
    let [all, alone] = [0n, 0n];
    for (const [at, access] of accesses.entries()) {
      all |= this.bitOf(access, lane);
      if (at < (beforeJoin ?? Infinity)) alone = all;
    }
    return { accesses, isGlobal, all, alone, starts, joins, kills };
  }

  private bitOf([resource, mode]: Access, lane: number): AccessSet {
    let bit = resource.bits.get(lane * 3 + mode);
    if (bit === undefined) {
      bit = 1n << this.bitCount++;
      resource.bits.set(lane * 3 + mode, bit);
      resource.touched[mode] |= bit;
    }
    return bit;
  }

  private partOf(slot: number, local: number, event: number): number {
    const known = this.known[slot].get(local, event);
    if (known !== ABSENT) return known;
    const footprint = this.system.components[slot].footprintOf(local, event) ?? EVERYTHING;
    const spelling = slot + JSON.stringify(footprint);
    const number = this.partsBySpelling.get(spelling) ?? this.parts.push(this.lookUp(slot, footprint)) - 1;
    this.partsBySpelling.set(spelling, number);
    this.known[slot].add(local, event, number);
    return number;
  }

  private lookUp(slot: number, footprint: Footprint): Part {
    const { reads = [], updates = [], writes = [], owned = [], stamps = [], reveals = [] } = footprint;
    const unforeseen = reveals.filter((name) => !this.revealed.has(name));
    for (const name of unforeseen) this.revealed.add(name);
    if (unforeseen.some((name) => this.stamped.has(name))) throw new NewlyRevealed();
    for (const name of stamps) this.stamped.add(name);
    const resources = this.resources[slot];
    const as = (mode: number, names: readonly string[]): Access[] =>
      names.map((name) => {
        if (!resources.has(name)) resources.set(name, new Resource());
        return [resources.get(name) as Resource, mode];
      });
    const seen = stamps.filter((name) => this.revealed.has(name));
    const accesses = [...as(READ, [...reads, ...seen]), ...as(UPDATE, updates), ...as(WRITE, [...writes, ...owned])];
    const actor = actorAt(slot);
    if (isLasting(footprint)) accesses.push([this.lasting[actor], UPDATE]);
    if (footprint.crashes) accesses.push([this.lasting[actor], WRITE]);
    if (footprint.isGlobal) accesses.push([this.everything, WRITE]);
    return { footprint, actor, accesses };
  }
}
