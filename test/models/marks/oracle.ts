// The read model and the compactor as they are defined, with whole coordinates and linear scans.

export const emptyOracle = () => ({ records: new Map(), deleted: new Set(), marks: [] });

export function applyToOracle(doc, edit) {
  if (edit.op === 'insert') {
    const prefix = edit.after === 0 ? [] : doc.records.get(edit.after).coordinate;
    doc.records.set(edit.id, { char: edit.char, coordinate: [...prefix, edit.id - edit.after] });
  } else if (edit.op === 'mark') {
    doc.marks.push(edit);
  } else if (doc.records.has(edit.target)) {
    doc.deleted.add(edit.target);
  }
}

export function birthOrder({ records }) {
  return [...records.keys()].sort((a, b) => {
    const [first, second] = [records.get(a).coordinate, records.get(b).coordinate];
    const fork = first.findIndex((delta, depth) => delta !== second[depth]);
    return fork < 0 || fork >= second.length ? first.length - second.length : second[fork] - first[fork];
  });
}

function substitute(doc, { id, side }) {
  const birth = birthOrder(doc);
  if (!birth.includes(id)) return undefined;
  const scan = side === 'before' ? birth.slice(birth.indexOf(id)) : birth.slice(0, birth.indexOf(id) + 1).reverse();
  return scan.find((other) => !doc.deleted.has(other));
}

function covered(doc, live, mark) {
  const isNewer = (index) => live[index] > mark.id;
  let first = live.indexOf(substitute(doc, mark.start));
  if (mark.start.side === 'before') {
    if (first < 0) return [];
  } else if (first < 0) {
    first = 0;
  } else {
    do first++;
    while (isNewer(first));
  }
  let last = live.indexOf(substitute(doc, mark.end));
  if (mark.end.side === 'after') {
    if (last < 0) return [];
    while (isNewer(last + 1)) last++;
  } else if (last < 0) {
    last = live.length - 1;
  } else {
    do last--;
    while (isNewer(last));
  }
  return live.filter((_, index) => first <= index && index <= last);
}

export function oracleRead(doc) {
  const live = birthOrder(doc).filter((id) => !doc.deleted.has(id));
  const spans = doc.marks.toSorted((a, b) => a.id - b.id).map((mark) => ({ mark, ids: covered(doc, live, mark) }));
  return live.map((id) => {
    const winners = new Map(spans.filter(({ ids }) => ids.includes(id)).map(({ mark }) => [mark.type, mark.action]));
    const marks = [...winners].flatMap(([type, action]) => (action === 'add' ? type : [])).sort();
    return { id, char: doc.records.get(id).char, marks };
  });
}

export function compactOracle(doc, declared, policy) {
  if (policy === 'reanchor') {
    const rehome = (boundary) => ({ ...boundary, id: substitute(doc, boundary) ?? 0 });
    doc.marks = doc.marks.map((mark) => ({ ...mark, start: rehome(mark.start), end: rehome(mark.end) }));
  }
  const roots = [...declared, ...(policy === 'retention-roots' ? doc.marks : [])];
  const pinned = roots.flatMap((edit) => [edit.after, edit.start?.id, edit.end?.id]);
  for (const id of doc.deleted) {
    if (pinned.includes(id)) continue;
    doc.records.delete(id);
    doc.deleted.delete(id);
  }

  const frozen = declared.map(({ after }) => (after === 0 ? '' : doc.records.get(after)?.coordinate.join()));
  const old = [...doc.records.values()].map(({ coordinate }) => coordinate);
  for (const record of doc.records.values()) {
    record.coordinate = record.coordinate.map((delta, depth, whole) => {
      const prefix = whole.slice(0, depth).join();
      if (frozen.includes(prefix)) return delta;
      const group = old.filter((other) => other.length > depth && other.slice(0, depth).join() === prefix);
      return new Set(group.map((other) => other[depth]).filter((sibling) => sibling <= delta)).size;
    });
  }
}
