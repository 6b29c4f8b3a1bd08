import type { Action, Move } from '../../kernel/actions.ts';
import type { State } from '../../kernel/slots.ts';
import type { System } from '../../kernel/system.ts';
import { matchName, resolveName } from '../../model/errors.ts';
import { isNamed, kindsOf, offered } from '../../trace/match.ts';

interface Pattern {
  readonly actor?: string;
  readonly do: string;
  /** Of the message that the step carries. */
  readonly type?: string;
}

/** `[ACTOR.]KIND[:TYPE]`. Names may have dots and colons of their own, so each reading is tried. */
function patternOf(system: System, text: string): Pattern {
  const isKind = (name: string): boolean => matchName(name, kindsOf(system)) !== undefined;
  const actor = isKind(text)
    ? undefined
    : system.ids.find((id) => text.toLowerCase().startsWith(`${id.toLowerCase()}.`));
  const rest = text.slice(actor === undefined ? 0 : actor.length + 1);
  const [kind, type] = isKind(rest) ? [rest] : rest.split(/:(.*)/s);
  return { actor, do: resolveName('kind of step', kind, kindsOf(system, actor)), type };
}

/** Lists the moves that a system makes without logging them. No system logs which of the model's starts it had. */
export function hiddenMoves(system: System, kinds: readonly string[]): (state: State) => Move[] {
  const patterns = kinds.map((text) => patternOf(system, text));
  const hides = (move: Move, { type, ...names }: Pattern): boolean =>
    isNamed(move.action, names) && (type === undefined || type === move.envelope?.message.type);
  const actions = new Set<Action>(
    system.actions.filter((action) => action.rule.starts || patterns.some((pattern) => isNamed(action, pattern))),
  );
  if (actions.size === 0) return () => [];
  return (state) =>
    offered(system, state, (action) => actions.has(action)).filter(
      (move) => move.action.rule.starts || patterns.some((pattern) => hides(move, pattern)),
    );
}
