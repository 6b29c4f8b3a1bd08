// The steps that a system takes without logging them, as `--hidden` names them.
import type { Move } from '../../kernel/actions.ts';
import type { State } from '../../kernel/slots.ts';
import type { System } from '../../kernel/system.ts';
import { matchName, resolveName, unknownName, WeftError } from '../../model/errors.ts';
import { isNamed, kindsOf, offered } from '../../trace/match.ts';

const CARRYING_KINDS = ['deliver', 'duplicate', 'drop', 'resend'];

interface Pattern {
  readonly text: string;
  readonly names: { readonly actor?: string; readonly do: string };
  /** Of the message that the step carries. */
  readonly type?: string;
  /** The types that such a step is known to carry: the events of its receivers' charts, and what has been sent. */
  readonly types: string[];
}

function eventsOf(system: System, receiver: string | undefined): string[] {
  const events = system.actors.flatMap(({ id, behaviour }) => {
    const named = (receiver ?? id) === id ? (behaviour.outline?.chart.machine.events ?? []) : [];
    return named.filter((type) => !/^xstate\.|\*$/.test(type) && !kindsOf(system, id).includes(type));
  });
  return [...new Set(events)];
}

/** `[ACTOR.]KIND[:TYPE]`. Names may have dots and colons of their own, so each reading is tried. */
function patternOf(system: System, text: string): Pattern {
  const isKind = (name: string): boolean => matchName(name, kindsOf(system)) !== undefined;
  const prefixes = [...text.matchAll(/\./g)].map(({ index }) => matchName(text.slice(0, index), system.ids));
  const actor = isKind(text) ? undefined : prefixes.findLast((id) => id !== undefined);
  const rest = text.slice(actor === undefined ? 0 : actor.length + 1);
  const [written, type] = isKind(rest) ? [rest] : rest.split(/:(.*)/s);
  const kind = resolveName('kind of step', written, kindsOf(system, actor));
  if (type !== undefined && !CARRYING_KINDS.includes(kind)) {
    throw new WeftError(`--hidden ${text}: "${kind}" carries no message, so it takes no type. Write [ACTOR.]${kind}.`);
  }
  return { text, names: { actor, do: kind }, type, types: eventsOf(system, actor) };
}

function hides({ names, type, types }: Pattern, { action, envelope }: Move): boolean {
  if (!isNamed(action, names)) return false;
  if (type === undefined || !envelope) return type === undefined;
  if (!types.includes(envelope.message.type)) types.push(envelope.message.type);
  return matchName(type, types) === envelope.message.type;
}

export class HiddenSteps {
  private readonly patterns: readonly Pattern[];

  constructor(system: System, kinds: readonly string[]) {
    this.patterns = kinds.map((text) => patternOf(system, text));
  }

  /** No system logs which of the model's starts it had, so that step is always hidden. */
  movesIn(system: System, state: State): Move[] {
    const { patterns } = this;
    if (!system.hasStarted(state)) return offered(system, state, ({ rule }) => rule.starts === true);
    const moves = offered(system, state, (action) => patterns.some(({ names }) => isNamed(action, names)));
    // Every pattern is asked, so that each learns of the type.
    return moves.filter((move) => patterns.filter((pattern) => hides(pattern, move)).length > 0);
  }

  /** Call it once the log has been followed: a chart need not name a type of message that is sent to it. */
  refuseUnknownTypes(): void {
    for (const { text, type, types } of this.patterns) {
      if (type === undefined || matchName(type, types) !== undefined) continue;
      const cause = 'No receiver names that type in its chart, and no run has sent one.';
      throw new WeftError(`--hidden ${text}: ${cause} ${unknownName('type of message', type, types)}`);
    }
  }
}
