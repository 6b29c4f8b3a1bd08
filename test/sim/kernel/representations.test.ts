import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, each } from '../../../sim/index.ts';
import { Representations } from '../../../sim/kernel/representations.ts';
import { Values } from '../../../sim/kernel/values.ts';
import { checked } from '../helpers.ts';

/** Records with their keys in either order, each of which may hold earlier ones. */
const graphs = fc.array(fc.tuple(fc.boolean(), fc.nat(4), fc.nat(4)), { minLength: 1, maxLength: 4 });

function graphOf(plan) {
  const objects = [];
  for (const [isSorted, first, second] of plan) {
    const [a, b] = [objects[first] ?? {}, objects[second] ?? {}];
    objects.push(isSorted ? { a, b } : { b, a });
  }
  return objects.at(-1);
}

/** All that JavaScript can tell of a graph. */
function spell(value, seen = []) {
  if (seen.includes(value)) return `#${seen.indexOf(value)}`;
  seen.push(value);
  return `${Object.keys(value)}(${['a', 'b'].flatMap((key) => (value[key] ? spell(value[key], seen) : []))})`;
}

test('two graphs have one value and representation exactly if JavaScript cannot tell them apart', () => {
  const agrees = fc.property(graphs, graphs, (...plans) => {
    const values = new Values();
    const representations = new Representations(values);
    const [one, other] = plans.map((plan) => {
      const graph = graphOf(plan);
      const known = representations.know(graph, 'It');
      const representation = representations.of([known]);
      expect(known.value).toBe(values.intern(graphOf(plan), 'It'));
      expect(spell(representations.build(known.value, representation))).toBe(spell(graph));
      return { value: known.value, representation, text: spell(graph) };
    });
    expect(one.value === other.value && one.representation === other.representation).toBe(one.text === other.text);
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
});

test('bytes that are a view of a larger buffer are told from equal ones', async () => {
  const machine = createMachine({
    context: { bytes: new Uint8Array(), first: 1 },
    on: {
      copy: { actions: assign({ bytes: () => Uint8Array.of(1) }) },
      view: { actions: assign({ bytes: () => Uint8Array.of(7, 1).subarray(1) }) },
      read: { actions: assign({ first: ({ context }) => new Uint8Array(context.bytes.buffer)[0] ?? 1 }) },
    },
  });
  const spec = { actors: { A: actor(machine, { choices: { copy: {}, view: {}, read: {} } }) } };
  const readsOne = each(machine, ({ context }) => context.first === 1);
  expect((await checked(spec, [always('reads-one', readsOne)])).verdict).toBe('violated');
});
