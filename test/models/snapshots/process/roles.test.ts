import { describe, expect, test } from 'vitest';
import { inspectDirectories } from '../../../../models/snapshots/inspect.ts';
import model from '../../../../models/snapshots/snapshots.model.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { recordTrace, viewOf } from '../../../../sim/trace/record.ts';

/** `script` is like "P list stat, Q create". */
const stepsOf = (script) =>
  script.split(', ').flatMap((turn) => {
    const [actor, ...calls] = turn.split(' ');
    return calls.map((call) => ({ actor, do: call }));
  });

/** Without a script or steps, the processes run one after another. */
function run(params, script = undefined, preset = undefined) {
  const steps = typeof script === 'string' ? stepsOf(script) : script;
  const trace = recordTrace(configure(model, { preset, params }), steps);
  expect(trace.failure).toBeUndefined();
  return {
    ...viewOf(trace),
    calls: trace.frames.flatMap(({ record }) => record?.step.do ?? []).join(' '),
    violated: trace.violations.map(({ property }) => property),
    sentence: trace.frames.at(-1).sentence,
    directory: inspectDirectories(trace.frames.at(-1).state)[0],
  };
}

const snap = (actor, hlc, more = {}) => ({ name: `snap-${actor}.bin`, cutoff: { [actor]: hlc }, ...more });
const PUBLISH = 'create write write fsync rename';

test("a sweep of the RFC's listing leaves two files", () => {
  const { files } = run({}, undefined, 'rfc-workspace').directory;
  expect(files).toHaveLength(2);
  expect(files[0].stamp.length + files[1].stamp.length).toBe(26_985_395);
});

test.each([
  [{ role: 'pull', actor: 'c', cutoff: { c: 3 } }, PUBLISH],
  [{ role: 'sweep' }, 'list stat read stat read stat unlink list'],
  [{ role: 'background-writer', actor: 'a', cutoff: { a: 3 } }, `${PUBLISH} list stat read stat read list`],
  [{ role: 'doctor' }, 'list stat read stat read'],
  [{ role: 'repair' }, 'list stat read stat read list stat read stat read stat unlink list'],
  [{ role: 'boot', actor: 'a' }, 'read'],
  [{ role: 'boot', actor: 'c' }, 'read list stat read stat read'],
  [{ role: 'serve', actor: 'c' }, 'read'],
  [{ role: 'prune', path: 'snap-b.bin' }, 'stat stat unlink'],
  [{ role: 'prune', path: '../snapshots/snap-b.bin' }, 'stat'],
])('%j calls %s', (process, calls) => {
  expect(run({ files: [snap('a', 1), snap('b', 2)], processes: [process] }).calls).toBe(calls);
});

describe('a boot', () => {
  const boot = (own, selector, log = []) =>
    run({ files: [snap('a', 1, own), snap('b', 2)], processes: [{ role: 'boot', actor: 'a' }], selector, log });

  test.each([
    ['rfc', {}, 'snap-a.bin', 2],
    ['rfc', { cutoff: {} }, 'snap-a.bin', 2],
    ['rfc', { body: 'unreadable' }, null, 2],
    ['rfc', { body: 'newer-schema' }, null, 2],
    ['rfc', { body: 'garbage' }, null, 1],
    ['rfc', { body: 'garbage', stamp: false }, null, 1],
    ['coverage', {}, 'snap-b.bin', 2],
    ['coverage', { cutoff: { a: 1, c: 1 } }, 'snap-a.bin', 2],
    ['coverage', { body: 'unreadable' }, 'snap-b.bin', 2],
    ['coverage', { body: 'garbage' }, 'snap-b.bin', 2],
    ['coverage', { body: 'garbage', cutoff: { a: 9 } }, 'snap-b.bin', 2],
    ['coverage', { body: 'bad-hash' }, 'snap-b.bin', 2],
    ['coverage', { body: 'bad-hash', cutoff: { a: 9 } }, 'snap-b.bin', 1],
    ['coverage', { body: 'newer-undecodable', cutoff: { a: 9 } }, 'snap-b.bin', 1],
    ['coverage', { body: 'newer-schema', cutoff: { a: 9 } }, 'snap-b.bin', 2],
  ])('under %s with the own file %j takes %s and leaves %i files', (selector, own, from, count) => {
    const { boots, files } = boot(own, selector);
    expect(boots).toEqual([{ actor: 'a', from }]);
    expect(files).toHaveLength(count);
  });

  test('has no second choice when the guard refuses', () => {
    const { boots, sentence } = boot({}, 'coverage', [{ actor: 'a', hlc: 1 }]);
    expect(boots).toEqual([{ actor: 'a', from: null }]);
    expect(sentence).toContain('The guard refuses snap-b.bin');
  });

  test('keeps its own file if the second read decodes', () => {
    expect(run({}, `P read, Q ${PUBLISH}, P read`, 'boot-and-publish').directory.processes[0].status).toBe('done');
  });
});

describe('a boot under coverage', () => {
  const garbage = (actor) => ({ name: `snap-${actor}.bin`, body: 'garbage' });
  const boot = (files, script = undefined, more = {}) =>
    run({ files, processes: [{ role: 'boot', actor: 'a' }], selector: 'coverage', ...more }, script);

  test('reads every header, then only the best body', () => {
    const files = [garbage('a'), snap('b', 2), snap('c', 1)];
    expect(boot(files)).toMatchObject({
      calls: 'list read read read read',
      sentence: 'P reads snap-b.bin: cutoff 2. It adopts snap-b.bin',
    });
    expect(boot(files, 'P list read').sentence).toBe('P reads the header of snap-a.bin: it does not parse');
    expect(boot(files, 'P list read read').sentence).toBe('P reads the header of snap-b.bin: cutoff 2');
  });

  test('drops its own garbage, and no other, if nothing decodes', () => {
    expect(boot([garbage('a'), garbage('b')])).toMatchObject({
      calls: 'list read read read read unlink read',
      files: ['snap-b.bin'],
      boots: [{ from: null }],
    });
  });

  test('skips an empty cutoff, even its own', () => {
    expect(boot([snap('a', 1, { cutoff: {} })])).toMatchObject({ calls: 'list read', boots: [{ from: null }] });
  });

  test('takes the next file when the best cannot be read', () => {
    const { boots } = boot([snap('b', 2), snap('c', 1)], 'P list read read io-error read', { faults: ['io-error'] });
    expect(boots).toMatchObject([{ from: 'snap-c.bin' }]);
  });

  test('ranks a rotten file of its own by its header, drops it, and goes on', () => {
    const steps = [{ actor: 'directory', do: 'corrupt', with: { file: 'snap-a.bin' } }];
    steps.push(...stepsOf('P list read read read read unlink read'));
    expect(boot([snap('a', 9), snap('b', 2)], steps, { faults: ['corrupt'] })).toMatchObject({
      files: ['snap-b.bin'],
      boots: [{ from: 'snap-b.bin' }],
    });
  });
});

describe('a writer', () => {
  const processes = [{ role: 'pull', actor: 'c', cutoff: { c: 3 } }, { role: 'sweep' }];
  const write = (script, more = {}) => run({ files: [], processes, faults: ['io-error'], ...more }, script);

  test('closes its scratch file before the rename, and still needs it', () => {
    expect(write('P create write write').directory.files).toMatchObject([{ open: true }]);
    expect(write('P create write write fsync').directory.files).toMatchObject([{ open: false }]);
    const script = 'P create write write fsync, Q list list stat stat unlink, P rename unlink';
    expect(write(script, { flaws: ['no-scratch-ttl'] })).toMatchObject({
      violated: ['live-scratch-kept'],
      sentence: 'P unlinks snap-c.bin.tmp.P, which is not there',
    });
  });

  test.each([0, 1, 2, 3, 4])('unlinks its scratch file after a failure that follows %i calls', (count) => {
    const script = ['P', ...PUBLISH.split(' ').slice(0, count), 'io-error', 'unlink'].join(' ');
    expect(write(script)).toMatchObject({ files: [], violated: [] });
  });

  test('frees the lock after a failed rename', () => {
    const script = 'P create write write fsync lock io-error unlink unlock';
    expect(write(script, { locking: 'directory' }).directory).toMatchObject({ files: [], lockHolder: null });
  });
});

describe("rules that are not outl's", () => {
  const params = {
    files: [{ name: 'snap-a.bin', body: 'garbage' }, snap('b', 2)],
    log: [],
    processes: [
      { role: 'boot', actor: 'a' },
      { role: 'background-writer', actor: 'b', cutoff: { b: 3 } },
    ],
    selector: 'coverage',
    faults: ['io-error'],
  };

  test('a boot that surveys under coverage drops its own garbage', () => {
    expect(run({ ...params, coverageBoot: 'survey' }, 'P list stat read stat read read unlink')).toMatchObject({
      files: ['snap-b.bin'],
      boots: [{ from: 'snap-b.bin' }],
    });
  });

  test.each(['create', 'create write write fsync'])(
    'a writer that fails after "%s" may leave its scratch file',
    (calls) => {
      expect(run({ ...params, scratchOnError: 'leave' }, `Q ${calls} io-error list`).files).toContain(
        'snap-b.bin.tmp.Q',
      );
    },
  );
});

describe('runs', () => {
  test('each boot is on record, and each write has a higher cutoff', () => {
    const processes = [{ role: 'session', actor: 'a', cutoff: { a: 1, b: 2 }, runs: 3 }];
    const { boots, directory } = run({ files: [], processes });
    expect(boots.map(({ from }) => from)).toEqual([null, 'snap-a.bin', 'snap-a.bin']);
    expect(directory.files).toMatchObject([{ name: 'snap-a.bin', body: { cutoff: { a: 22, b: 2 } } }]);
  });

  test('a crash ends one run, and the next has a scratch file of its own', () => {
    const processes = [{ role: 'pull', actor: 'a', cutoff: { a: 1 }, runs: 2 }];
    const { files, directory } = run(
      { files: [], processes, faults: ['crash'], maxFaults: 2 },
      'P create crash create crash',
    );
    expect(files).toEqual(['snap-a.bin.tmp.P', 'snap-a.bin.tmp.P#2']);
    expect(directory.processes[0].status).toBe('crashed');
  });
});

test.each([
  [1, 'parses', null, 1],
  [1, 'does-not-parse', null, 0],
  [2, 'parses', 'snap-a.bin', 1],
  [3, 'parses', null, 0],
])(
  'a build of schema %i, if a newer one %s, boots from %s and leaves %i of schema 2',
  (schema, newerSchema, from, count) => {
    const processes = [{ role: 'boot', actor: 'a', schema }];
    const { boots, files } = run({ files: [snap('a', 1, { schema: 2 })], processes, newerSchema });
    expect([boots[0].from, files.length]).toEqual([from, count]);
  },
);

describe('quarantine', () => {
  const processes = [{ role: 'sweep' }, { role: 'pull', actor: 'a', cutoff: { a: 3 }, runs: 2 }];
  const judged = `P list stat read stat read, Q ${PUBLISH}, P quarantine stat`;
  const after = (script) => run({ processes, removal: 'quarantine' }, script, 'sweep-and-publish');

  test('puts back a file that it did not judge', () => {
    expect(after(`${judged} restore`)).toMatchObject({ files: ['snap-a.bin', 'snap-b.bin'], violated: [] });
  });

  test('never puts it over a later one', () => {
    const { directory, sentence } = after(`${judged}, Q ${PUBLISH}, P restore`);
    expect(sentence).toBe('P cannot put snap-a.bin back: the name is taken');
    expect(directory.files[0]).toMatchObject({ name: 'snap-a.bin', body: { cutoff: { a: 13 } } });
  });
});

describe('with a name for each write', () => {
  const files = [snap('a', 1), snap('b', 2), snap('c', 9)];
  const publishes = (role, hlc) =>
    run({ files, processes: [{ role, actor: 'a', cutoff: { a: hlc } }], naming: 'per-write' }).files;

  test("a writer that does not sweep deletes only its own actor's worse file", () => {
    expect(publishes('shutdown-writer', 3)).toEqual(['snap-a@P.bin', 'snap-b.bin', 'snap-c.bin']);
    expect(publishes('pull', 0)).toEqual(['snap-a.bin', 'snap-b.bin', 'snap-c.bin']);
  });

  test('a sweep keeps its own best and the best of the others', () => {
    expect(publishes('background-writer', 3)).toEqual(['snap-a@P.bin', 'snap-c.bin']);
  });

  test.each([
    ['per-write', 'snap-a@1.bin'],
    ['per-actor', 'snap-c.bin'],
  ])('under %s, a boots from %s', (naming, from) => {
    const beside = [snap('a', 1, { name: 'snap-a@1.bin' }), snap('c', 9)];
    expect(run({ files: beside, processes: [{ role: 'boot', actor: 'a' }], naming }).boots).toEqual([
      { actor: 'a', from },
    ]);
  });
});

describe('scratch files', () => {
  const files = [23.9, 24, -48].map((ageHours) => ({ name: `snap-a.bin.tmp.${ageHours}`, ageHours }));

  test('go at 24 hours, and stay with a future mtime', () => {
    expect(run({ files, processes: [{ role: 'sweep' }] }).files).toEqual(['snap-a.bin.tmp.-48', 'snap-a.bin.tmp.23.9']);
  });

  test('stay in a directory of another name', () => {
    expect(run({ files, folder: 'cache', processes: [{ role: 'sweep' }] }).files).toHaveLength(3);
  });
});

test('a background writer sweeps even if its publish failed', () => {
  const processes = [{ role: 'background-writer', actor: 'c', cutoff: { c: 3 } }];
  const script = 'P create io-error unlink list stat read stat read stat unlink';
  const { files } = run({ files: [snap('a', 1), snap('b', 2)], processes, faults: ['io-error'] }, script);
  expect(files).toEqual(['snap-b.bin']);
});

test('a repair prunes only what both of its surveys found droppable', () => {
  const processes = [{ role: 'repair' }, { role: 'pull', actor: 'c', cutoff: { c: 3 } }];
  const script = `P list stat read stat read, Q ${PUBLISH}, P list stat read stat read stat read stat unlink list`;
  expect(run({ files: [snap('a', 1), snap('b', 2)], processes }, script).files).toEqual(['snap-b.bin', 'snap-c.bin']);
});

test('a crash frees the lock', () => {
  const { directory } = run({ locking: 'directory', faults: ['crash'] }, 'P lock crash, Q lock', 'two-sweepers');
  expect(directory.lockHolder).toBe('Q');
});

test('a verdict on a replaced file is shown as stale, and the unlink says what it hit', () => {
  const script = `P list stat read stat read stat, Q ${PUBLISH}`;
  const [sweeper] = run({}, script, 'sweep-and-publish').directory.processes;
  expect(sweeper).toMatchObject({ position: ['sweeping', 'prune', 'unlinking'], file: 'snap-a.bin' });
  expect(sweeper.entries[0]).toMatchObject({
    verdict: 'superseded',
    verdictNow: 'selected',
    replaced: true,
    stale: true,
  });
  expect(run({}, `${script}, P unlink`, 'sweep-and-publish').sentence).toBe(
    'P unlinks snap-a.bin, which is now cutoff 3; it judged cutoff 1',
  );
});

test("a doctor's last sentence has the verdicts that it has already forgotten", () => {
  const { sentence, directory } = run({ files: [snap('a', 1), snap('b', 2)], processes: [{ role: 'doctor' }] });
  expect(directory.processes[0].entries).toEqual([]);
  expect(sentence).toBe('P reads snap-b.bin: cutoff 2. Verdicts: snap-a.bin superseded, snap-b.bin selected');
});
