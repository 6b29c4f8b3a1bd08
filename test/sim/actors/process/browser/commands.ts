// Seeded commands for two tabs, and the code that carries them out, which runs both under Weft and in Chromium.
import fc from 'fast-check';

const key = fc.constantFrom(1, 2, 3, 'x', [1, 'x']);
const small = fc.integer({ min: 0, max: 3 });
const request = fc.record({
  kind: fc.constantFrom(
    ...'put put add add get delete getAll count byTag cursor update append append clear'.split(' '),
  ),
  key,
  unique: small,
  tags: fc.array(small, { maxLength: 2 }),
  direction: fc.constantFrom('next', 'prev', 'nextunique', 'prevunique'),
  prevents: fc.boolean(),
});
const transaction = fc.record({
  mode: fc.constantFrom('readwrite', 'readwrite', 'readwrite', 'readonly'),
  scope: fc.constantFrom(['notes'], ['notes', 'log'], ['notes', 'log'], ['log']),
  requests: fc.array(request, { maxLength: 4 }),
  end: fc.constantFrom('', '', '', 'abort', 'abortLater', 'commit', 'afterMicrotask', 'afterEnd'),
});
const command = (weight, kind, fields = {}) => ({
  weight,
  arbitrary: fc.record({ tab: fc.constantFrom('a', 'b'), kind: fc.constant(kind), ...fields }),
});
const opening = { yields: fc.constantFrom(true, true, false), aborts: fc.constantFrom(false, false, false, true) };
const name = fc.constantFrom('m', 'm', 'n');
const any = fc.oneof(
  command(3, 'open', { version: fc.constantFrom(0, 0, 0, 1, 2, 3, 4), ...opening }),
  command(1, 'close'),
  command(1, 'delete'),
  command(7, 'transact', { transactions: fc.array(transaction, { minLength: 1, maxLength: 2 }) }),
  command(4, 'lock', { name, how: fc.constantFrom('', '', 'shared', 'shared', 'ifAvailable', 'steal', 'signal') }),
  command(2, 'unlock'),
  command(1, 'abortLock'),
  command(1, 'query'),
);

/** At the end, b is closed with a lock and a transaction, and a looks at what is left. */
export function commandsFrom(seed, count) {
  const look = { mode: 'readonly', scope: ['notes'], requests: [{ kind: 'getAll' }], end: '' };
  const each = (fields) => ['a', 'b'].map((tab) => ({ tab, ...fields }));
  return [
    ...each({ kind: 'open', version: 0, yields: true }),
    ...fc.sample(any, { seed, numRuns: count }),
    ...each({ kind: 'yield' }),
    ...each({ kind: 'open', version: 0, yields: true }),
    { tab: 'b', kind: 'lock', name: 'last', how: '' },
    { tab: 'a', kind: 'lock', name: 'last', how: '' },
    { tab: 'b', kind: 'die' },
    { tab: 'a', kind: 'transact', transactions: [look] },
  ];
}

/** `die` ends the tab within a transaction. Events are noted by their source, as different sources may come in any order. */
export function interpreter(database, die) {
  const [connections, releases, controllers] = [[], [], []];
  let events = [];
  let yieldsAll = false;
  const noting =
    (source) =>
    (...what) =>
      events.push([source, JSON.stringify(what)]);
  const attempt = (note, run) => {
    try {
      run();
    } catch (error) {
      note('throws', error.name);
    }
  };
  function close(connection) {
    connection.close();
    if (connections.includes(connection)) connections.splice(connections.indexOf(connection), 1);
  }

  function place(transaction, { kind, key, unique, tags, direction, prevents }, note) {
    const notes = () => transaction.objectStore('notes');
    const value = { key, unique, tags, when: new Date(unique), bytes: Uint8Array.of(unique) };
    const made = {
      put: () => notes().put(value),
      add: () => notes().add(value),
      get: () => notes().get(key),
      delete: () => notes().delete(IDBKeyRange.upperBound(key, true)),
      getAll: () => notes().getAll(),
      count: () => notes().index('unique').count(IDBKeyRange.lowerBound(unique)),
      byTag: () => notes().index('tags').getAllKeys(unique),
      cursor: () => notes().index('tags').openCursor(null, direction),
      update: () => notes().openCursor(),
      append: () => transaction.objectStore('log').add(unique),
      clear: () => transaction.objectStore('log').clear(),
    }[kind]();
    made.onsuccess = ({ target: { result } }) => {
      if (!(result instanceof IDBCursor)) return note(kind, result);
      note(kind, result.key, result.primaryKey, result.request === made);
      attempt(note, () => (kind === 'update' ? result.update({ ...result.value, tags }) : result.continue()));
    };
    made.onerror = (event) => {
      note(kind, made.error.name);
      if (prevents) event.preventDefault();
    };
    return made;
  }

  function transact({ mode, scope, requests, end }, note) {
    const transaction = connections.at(-1).transaction(scope, mode);
    const more = () =>
      attempt(note, () =>
        transaction
          .objectStore(scope[0])
          .count()
          .addEventListener('success', () => note('more')),
      );
    transaction.onerror = ({ target }) => note('bubbles', target.error.name);
    transaction.onabort = () => note('abort', transaction.error?.name);
    transaction.oncomplete = () => note('complete');
    let last: IDBRequest | undefined;
    for (const one of requests) attempt(note, () => (last = place(transaction, one, note)));
    if (end === 'abort') transaction.abort();
    // What a failure after `commit()` does differs between the standard and Chromium.
    if (end === 'commit' && requests.every(({ kind }) => !['put', 'add', 'cursor', 'update'].includes(kind)))
      transaction.commit();
    if (end === 'abortLater') last?.addEventListener('success', () => transaction.abort(), { once: true });
    if (end === 'afterMicrotask') last?.addEventListener('success', () => Promise.resolve().then(more), { once: true });
    if (end === 'afterEnd') transaction.addEventListener('complete', more);
  }

  function watch(request, note) {
    request.onblocked = ({ oldVersion, newVersion }) => note('blocked', oldVersion, newVersion);
    request.onerror = () => note('error', request.error.name);
    return request;
  }

  const kinds = {
    open({ version, yields, aborts }, note) {
      const request = watch(indexedDB.open(database, version || undefined), note);
      request.onupgradeneeded = ({ oldVersion, newVersion }) => {
        const { result, transaction } = request;
        note('upgrade', oldVersion, newVersion);
        if (oldVersion === 0) {
          const notes = result.createObjectStore('notes', { keyPath: 'key' });
          notes.createIndex('unique', 'unique', { unique: true });
          notes.createIndex('tags', 'tags', { multiEntry: true });
          result.createObjectStore('log', { autoIncrement: true });
        } else result.createObjectStore(`since ${newVersion}`);
        transaction.oncomplete = () => note('upgraded');
        transaction.onabort = () => note('aborted', result.version, [...result.objectStoreNames]);
        if (aborts) transaction.abort();
      };
      request.onsuccess = ({ target: { result } }) => {
        note('open', result.version, [...result.objectStoreNames], request.transaction);
        connections.push(result);
        result.onversionchange = ({ oldVersion, newVersion }) => {
          note('versionchange', oldVersion, newVersion);
          if (yields || yieldsAll) close(result);
        };
      };
    },
    close: () => connections.slice().forEach(close),
    yield() {
      yieldsAll = true;
      kinds.close();
    },
    delete(_, note) {
      watch(indexedDB.deleteDatabase(database), note).onsuccess = ({ oldVersion }) => note('deleted', oldVersion);
    },
    transact({ transactions }, _, at) {
      if (connections.length > 0)
        for (const [nth, one] of transactions.entries()) transact(one, noting(`${at}.${nth}`));
    },
    lock({ name, how }, note) {
      const options = how === 'shared' ? { mode: how } : { [how]: true };
      if (how === 'signal') options.signal = controllers[controllers.push(new AbortController()) - 1].signal;
      const hold = (lock) => {
        note('granted', lock?.mode);
        return lock && new Promise((release) => releases.push(release));
      };
      navigator.locks.request(`${database} ${name}`, options, hold).then(note, (error) => note(error.name));
    },
    unlock: () => releases.shift()?.('released'),
    abortLock: () => controllers.shift()?.abort(),
    async query(_, note) {
      const { held, pending } = await navigator.locks.query();
      note(...[held, pending].map((locks) => locks.map(({ name, mode }) => `${name} ${mode}`).sort()));
    },
    die() {
      const notes = connections.at(-1).transaction('notes', 'readwrite').objectStore('notes');
      notes.put({ key: 'never stored' }).onsuccess = () => die(notes);
    },
  };
  return {
    run: (one, at) => void kinds[one.kind](one, noting(`${at}`), at),
    count: () => events.length,
    take() {
      const taken = events.sort(([first], [second]) => first.localeCompare(second)).map((event) => event.join(' '));
      events = [];
      return taken;
    },
  };
}
