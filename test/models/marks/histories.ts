import fc from 'fast-check';

const side = fc.constantFrom('before', 'after');
const wish = fc.record({
  kind: fc.constantFrom(
    'insert',
    'insert',
    'insert',
    'delete',
    'delete',
    'add',
    'add',
    'remove',
    'mirror',
    'cut',
    'deliver',
  ),
  late: fc.nat(3).map((roll) => roll === 0),
  first: fc.nat(20),
  second: fc.nat(20),
  startSide: side,
  endSide: side,
  type: fc.constantFrom('bold', 'italic'),
});

function historyOf(wishes) {
  const history = [];
  const held = [];
  const adds = [];
  // Dead characters stay nameable until a cut settles their death.
  let nameable = [];
  let dead = [];
  const deliver = (edit) => {
    history.push(edit);
    if (edit.op === 'insert') nameable.push(edit.id);
    if (edit.op === 'delete') dead.push(edit.target);
    if (edit.action === 'add') adds.push(edit);
  };
  for (const [index, { kind, late, first, second, startSide, endSide, type }] of wishes.entries()) {
    const id = index + 1;
    const pick = (items, roll) => items[roll % items.length];
    const make = (edit) => (late ? held.push(edit) : deliver(edit));
    const mirrored = adds.findLast(({ start, end }) => nameable.includes(start.id) && nameable.includes(end.id));
    if (kind === 'cut') {
      history.push({ op: 'cut', inFlight: [...held] });
      nameable = nameable.filter((char) => !dead.includes(char));
      dead = [];
    } else if (kind === 'deliver') {
      if (held.length > 0) deliver(held.shift());
    } else if (kind === 'insert' || nameable.length === 0) {
      make({ op: 'insert', id, after: pick([0, ...nameable], first), char: String.fromCodePoint(0x4e00 + id) });
    } else if (kind === 'delete') {
      deliver({ op: 'delete', target: pick(nameable, first) });
    } else if (kind === 'mirror') {
      if (mirrored) make({ ...mirrored, id, action: 'remove' });
    } else {
      const [start, end] = [
        { id: pick(nameable, first), side: startSide },
        { id: pick(nameable, second), side: endSide },
      ];
      make({ op: 'mark', id, type, action: kind, start, end });
    }
  }
  return [...history, ...held];
}

/** Histories within the contract, with stragglers, dead anchors, inverted spans and several cuts. */
export const histories = fc.array(wish, { maxLength: 45, size: 'max' }).map(historyOf);
