// To take a message in or hand it over, the inbox machine asks only which letters hold that very message, which are
// lost or have arrived, and whether the link is down. So it is run once for each such pattern, and not once for each
// queue of real messages. That spares a search of the marks model about a sixth of its time.
import type { Behaviour, Reaction } from '../../kernel/behaviour.ts';
import type { ChartControl } from './control.ts';
import type { InboxContext, Letter } from './inbox.ts';

type React = Behaviour<ChartControl>['react'];

/** Patterns of long queues hardly repeat. */
const MAX_LETTERS = 32;

/** What the machine did with the first queue of a pattern. A number is the place of a letter that it kept. */
type Example = Pick<Reaction<ChartControl>, 'control' | 'effects'> & { readonly queue: readonly (number | Letter)[] };

/** For an inbox that keeps nothing but its queue: one without causal order, and without late duplicates. */
export function byPattern(react: React): React {
  const examples = new Map<string, Example | undefined>();
  const exampleOf: (...given: Parameters<React>) => Example | undefined = (local, event) => {
    // Equal letters are one object. Copies can be told apart.
    const letters = (local.context as InboxContext).queue.map((letter) => ({ ...letter }));
    const given = { ...local, context: { ...local.context, queue: letters } };
    const reaction = react(given, event) as Reaction<ChartControl> | undefined;
    const placeOf = (letter: Letter): number | Letter => (letters.includes(letter) ? letters.indexOf(letter) : letter);
    return reaction && { ...reaction, queue: (reaction.context as InboxContext).queue.map(placeOf) };
  };
  return (local, event) => {
    const { queue, down } = local.context as InboxContext;
    const { type, envelope } = event;
    if ((type !== 'accept' && type !== 'deliver') || queue.length > MAX_LETTERS) return react(local, event);
    let pattern = `${type} ${local.control.id} ${down.includes(envelope.from)} `;
    for (const { envelope: other, lost, arrived } of queue) {
      pattern += (other === envelope ? 4 : 0) + (lost ? 2 : 0) + (arrived ? 1 : 0);
    }
    if (!examples.has(pattern)) examples.set(pattern, exampleOf(local, event));
    const example = examples.get(pattern);
    if (!example) return undefined;
    const after = example.queue.map((letter) => (typeof letter === 'number' ? queue[letter] : { ...letter, envelope }));
    const effects = example.effects.map((effect) => ({ ...effect, envelope }));
    return { control: example.control, context: { ...local.context, queue: after }, effects };
  };
}
