import type { AnyEventObject } from 'xstate';
import type { Action } from '../../kernel/actions.ts';
import { CALL, type Output, REPLY, SIGNAL } from '../../kernel/outputs.ts';
import type { System } from '../../kernel/system.ts';
import type { MoveTable } from '../move-table.ts';
import { Reconsider } from '../space.ts';
import type { Swap } from './renaming.ts';

/** A shared actor's local states can have orbits as large as the unreduced search. */
const MAX_IMAGES = 500_000;

type Case = readonly [number, number, number];

/** Checks each case against its image under each swap, and then the images in turn. False if it gave up. */
function closeOver(cases: Case[], swaps: readonly Swap[], check: (swap: Swap, item: Case) => Case): boolean {
  const known = new Map(cases.map((item) => [item.join(), item]));
  for (const item of known.values()) {
    if (known.size > cases.length + MAX_IMAGES) return false;
    for (const image of swaps.map((swap) => check(swap, item))) known.set(image.join(), image);
  }
  return true;
}

function spell(outputs: readonly Output[], swap?: Swap): string {
  const parts = outputs.map(({ op, slot, event, signal }) => ({
    slot: swap?.slot(slot) ?? slot,
    what: `${op} ${op === SIGNAL ? signal?.name : (swap?.event(event) ?? event)}`,
  }));
  // Sends to different inboxes commute; calls do not.
  if (!outputs.some(({ op }) => op === CALL || op === REPLY)) parts.sort((a, b) => a.slot - b.slot);
  return JSON.stringify(parts);
}

function checkReaction(system: System, swap: Swap, [slot, local, key]: Case): Case {
  const gated = (key & 1) as 0 | 1;
  const reaction = (at: number, from: number, event: number): [number, readonly Output[]] => {
    const component = system.components[at];
    const row = component.react(from, event, gated);
    return [component.memo.rows[row], system.outputs.lists[component.memo.rows[row + 1]]];
  };
  const image = [swap.slot(slot), swap.local(slot, local), swap.event(key >> 1)] as const;
  const [next, outputs] = reaction(slot, local, key >> 1);
  const [imageNext, imageOutputs] = reaction(...image);
  if (imageNext !== (next < 0 ? next : swap.local(slot, next)) || spell(outputs, swap) !== spell(imageOutputs)) {
    const { type } = system.values.at<AnyEventObject>(key >> 1);
    throw new Reconsider(
      `exchanging ${swap.names} changes how ${system.components[slot].id} handles "${type}" ` +
        '(a sorted list of actor ids needs canonical())',
    );
  }
  return [image[0], image[1], image[2] * 2 + gated];
}

function optionsOf(action: Action, local: number): number[] {
  return action.movesAt(local).map(({ eventId }) => eventId);
}

function checkOptions({ actions }: System, swap: Swap, [slot, local, number]: Case): Case {
  const action = actions[number];
  const image = actions.findIndex((other) => other.slot === swap.slot(slot) && other.kind === action.kind);
  const imageLocal = swap.local(slot, local);
  const expected = new Set(optionsOf(action, local).map((event) => swap.event(event)));
  const actual = new Set(optionsOf(actions[image], imageLocal));
  if (expected.size !== actual.size || [...expected].some((event) => !actual.has(event))) {
    throw new Reconsider(`exchanging ${swap.names} changes the "${action.kind}" options of ${action.actor}`);
  }
  return [swap.slot(slot), imageLocal, image];
}

/**
 * Shows that every local transition and list of options met so far behaves alike under every renaming.
 * By induction on runs, each reachable state is then a renaming of a visited one. False if there were too many.
 */
export function auditSymmetry(system: System, tables: readonly MoveTable[], swaps: readonly Swap[]): boolean {
  const listings = tables.flatMap((table) =>
    table
      .compiledLocals()
      .flatMap((local) => table.actions.map((action): Case => [table.slot, local, system.actions.indexOf(action)])),
  );
  const reactions = system.components.flatMap(({ memo }, slot) => [...memo.keys()].map((key): Case => [slot, ...key]));
  return (
    closeOver(listings, swaps, (swap, item) => checkOptions(system, swap, item)) &&
    closeOver(reactions, swaps, (swap, item) => checkReaction(system, swap, item))
  );
}
