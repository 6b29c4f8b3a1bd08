import { describe, expect, test } from 'vitest';
import { inspectDirectories } from '../../../../models/snapshots/inspect.ts';
import model from '../../../../models/snapshots/snapshots.model.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { recordTrace, viewOf } from '../../../../sim/scenario/record.ts';

/** `script` is like "P list stat, Q create". Without one, the processes run one after another. */
function run(params, script = undefined, preset = undefined) {
  const steps = script?.split(', ').flatMap((turn) => {
    const [actor, ...calls] = turn.split(' ');
    return calls.map((call) => ({ actor, do: call }));
  });
  const trace = recordTrace(configure(model, { preset, params }), steps);
  expect(trace.failure).toBeUndefined();
  return {
    ...viewOf(trace),
    calls: trace.frames.flatMap(({ record }) => record?.step.do ?? []).join(' '),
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
    ['rfc', { body: 'garbage', stamp: false }, null, 2],
    ['coverage', {}, 'snap-b.bin', 2],
    ['coverage', { cutoff: { a: 1, c: 1 } }, 'snap-a.bin', 2],
    ['coverage', { body: 'unreadable' }, 'snap-b.bin', 2],
    ['coverage', { body: 'garbage' }, 'snap-b.bin', 1],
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
  const script = 'P create io-error list stat read stat read stat unlink';
  const { files } = run({ files: [snap('a', 1), snap('b', 2)], processes, faults: ['io-error'] }, script);
  expect(files).toEqual(['snap-b.bin', 'snap-c.bin.tmp.P']);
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
