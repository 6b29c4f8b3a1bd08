import { add, type Block } from './dom.ts';

/**
 * A row of actors, one of them shown. It follows the story until the reader picks one.
 * The function returned draws the row and says which to show.
 */
export function actorPicker(root: Block, onPick: () => void): (choices: readonly string[], lead: string) => string {
  let pinned: string | undefined;
  const pin = (id?: string): void => {
    pinned = id;
    onPick();
  };
  root.classed('panel-picker', true).attr('role', 'group').attr('aria-label', 'Actor shown');
  const row = add(root, 'div', '');
  const follow = add(root, 'label', 'muted');
  follow.attr('title', 'Show whichever actor the step is about');
  const following = add(follow, 'input', '').attr('type', 'checkbox');
  add(follow, 'span', '', 'Follow');

  return (choices, lead) => {
    // A child that was picked may have ended.
    const shown = pinned !== undefined && choices.includes(pinned) ? pinned : lead;
    root.property('hidden', choices.length < 2);
    following.property('checked', pinned === undefined).on('change', () => pin(pinned ? undefined : shown));
    const buttons = row
      .selectAll<HTMLButtonElement, string>('button')
      .data(choices)
      .join('button')
      .attr('type', 'button')
      .attr('aria-pressed', (id) => id === shown)
      .text(String);
    buttons.on('click', (_, id) => pin(id));
    return shown;
  };
}
