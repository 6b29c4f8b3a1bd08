import type { Action } from '../../../kernel/actions.ts';
import { canonicalJson } from '../../../kernel/json.ts';
import type { System } from '../../../kernel/system.ts';
import type { Limits } from '../space/limits.ts';
import { ReductionInvalidated } from '../space/space.ts';
import { differenceAt } from './difference.ts';
import type { Swap } from './renaming.ts';

/** A shared actor's local states can have orbits as large as the unreduced search. */
const MAX_IMAGES = 500_000;

type Case = readonly [number, number, number];

/** Checks each case against its image under each swap, and then the images in turn. False if it gave up. */
function closeOver(
  cases: Case[],
  swaps: readonly Swap[],
  limits: Limits,
  check: (swap: Swap, item: Case) => Case,
): boolean {
  const known = new Map(cases.map((item) => [item.join(), item]));
  for (const item of known.values()) {
    limits.tick();
    if (known.size > cases.length + MAX_IMAGES) return false;
    for (const image of swaps.map((swap) => check(swap, item))) known.set(image.join(), image);
  }
  return true;
}

function checkReaction(system: System, swap: Swap, [slot, local, key]: Case): Case {
  const { components, outputs, events } = system;
  const gated = (key & 1) as 0 | 1;
  const reaction = (at: number, from: number, event: number): number[] => {
    const row = components[at].react(from, event, gated);
    return [...components[at].memo.rows.subarray(row, row + 2)];
  };
  const image = [swap.slot(slot), swap.local(slot, local), swap.event(key >> 1)] as const;
  const [next, list] = reaction(slot, local, key >> 1);
  const [imageNext, imageList] = reaction(...image);
  const expected = next < 0 ? next : swap.local(slot, next);
  if (imageNext === expected && outputs.spell(list, swap) === outputs.spell(imageList)) {
    return [image[0], image[1], image[2] * 2 + gated];
  }
  const effects = (at: number): unknown[] =>
    outputs.lists[at].map(({ sent, call, signal, event }) => sent ?? call ?? signal ?? events.at(event)[0]);
  const difference =
    imageNext === expected
      ? `${components[image[0]].id} emits ${canonicalJson(effects(imageList))}, where the exchange gives ${canonicalJson(swap.value(effects(list)))}`
      : differenceAt(system, image[0], expected, imageNext);
  throw new ReductionInvalidated(
    `exchanging ${swap.names} changes how ${components[slot].id} handles "${events.at(key >> 1)[0].type}": ${difference}`,
  );
}

function checkOptions(system: System, swap: Swap, [slot, local, number]: Case, bySlot: readonly Action[][]): Case {
  const action = bySlot[slot][number];
  const namesakes = (at: number): Action[] => bySlot[at].filter(({ kind }) => kind === action.kind);
  const image = namesakes(swap.slot(slot))[namesakes(slot).indexOf(action)];
  const imageLocal = swap.local(slot, local);
  const expected = new Set(action.movesAt(local).map(({ eventId }) => swap.event(eventId)));
  const actual = new Set(image.movesAt(imageLocal).map(({ eventId }) => eventId));
  const odd = [...expected, ...actual].find((event) => expected.has(event) !== actual.has(event));
  if (odd === undefined) return [image.slot, imageLocal, bySlot[image.slot].indexOf(image)];
  throw new ReductionInvalidated(
    `exchanging ${swap.names} changes the "${action.kind}" options of ${action.actor}: ${image.actor} ` +
      `${actual.has(odd) ? 'has' : 'lacks'} ${canonicalJson(system.events.at(odd)[0])}`,
  );
}

/**
 * Shows that every local transition and list of options met so far behaves alike under every renaming.
 * By induction on runs, each reachable state is then a renaming of a visited one. False if there were too many.
 */
export function auditSymmetry(system: System, swaps: readonly Swap[], limits: Limits): boolean {
  const bySlot = system.components.map((): Action[] => []);
  for (const action of system.actions) if (!action.rule.starts) bySlot[action.slot].push(action);
  const listings = bySlot.flatMap((actions, slot) =>
    actions.flatMap(({ listedLocals }, number) => listedLocals.map((local): Case => [slot, local, number])),
  );
  const reactions = system.components.flatMap(({ memo, unstarted }, slot) =>
    [...memo.keys()].filter(([local]) => local !== unstarted).map((key): Case => [slot, ...key]),
  );
  return (
    closeOver(listings, swaps, limits, (swap, item) => checkOptions(system, swap, item, bySlot)) &&
    closeOver(reactions, swaps, limits, (swap, item) => checkReaction(system, swap, item))
  );
}
