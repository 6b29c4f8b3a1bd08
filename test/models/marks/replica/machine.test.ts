import { expect, test } from 'vitest';
import { certify, compact, del, deliver, insert, last, play, sentences } from '../schedule.ts';

test("an op waits for its causal past, even from another author's link", () => {
  const made = [insert('A', 'a'), deliver('B', 'A', 'A1 insert n'), del('B', 'n')];
  const [first, second] = [deliver('C', 'A', 'A1 insert n'), deliver('C', 'B', 'B1 delete')];
  expect(play({ replicas: 3 }, [...made, second]).failure).toBeDefined();
  expect(play({ replicas: 3 }, [...made, first, second]).failure).toBeUndefined();
});

test('a replica edits while it waits, reports ahead of its certificates, and applies them in order', () => {
  const steps = [...certify(1), insert('A', 'a'), ...certify(2)];
  expect(play({ cuts: 2 }, [...steps, compact('B', 2)]).failure).toBeDefined();
  const halfway = play({ cuts: 2 }, [...steps, compact('B', 1)]);
  expect(last(halfway, 'B').value).toEqual({ running: 'reported' });
  const done = play({ cuts: 2 }, [...steps, compact('B', 1), compact('B', 2), deliver('B', 'A', 'A1 insert n')]);
  expect(last(done, 'B').value).toEqual({ running: 'editing' });
  expect(sentences(done).at(-1)).toBe("B receives A's insert of n, a straggler");
  expect(done.violations).toEqual([]);
});

test('an epoch has one report, however often it is proposed', () => {
  const trace = play({ faults: ['duplicate'] }, [
    { actor: 'certifier', do: 'propose' },
    deliver('A', 'certifier', 'proposal 1', 'duplicate'),
    insert('A', 'a'),
    deliver('A', 'certifier', 'proposal 1'),
  ]);
  expect(trace.journeys.filter(({ message }) => message.type === 'report')).toHaveLength(1);
  expect(sentences(trace).at(-1)).toBe('A ignores a stale proposal of cut 1');
});

test('a crash loses the inbox, and a restart resumes the phase', () => {
  const crashed = [...certify(1), { actor: 'B', do: 'crash' }];
  const restarted = [...crashed, { actor: 'B', do: 'restart' }];
  const run = (steps) => play({ faults: ['crash'] }, steps);
  expect(run([...crashed, insert('B', 'a')]).failure).toBeDefined();
  expect(last(run(restarted), 'B').value).toEqual({ running: 'reported' });
  expect(run([...restarted, compact('B', 1)]).failure).toBeDefined();
  const resent = run([...restarted, deliver('B', 'certifier', 'certificate 1', 'resend'), compact('B', 1)]);
  expect(last(resent, 'B').context.durable.epoch).toBe(1);
});

test("under stability, an op is settled only once every peer's word covers it", () => {
  const delivered = [del('A', 'b'), deliver('B', 'A', 'A1 delete')];
  const heard = [...delivered, { actor: 'B', do: 'announce' }, deliver('A', 'B', 'B has 1,0')];
  const run = (steps) => play({ certification: 'stability' }, [...steps, { actor: 'A', do: 'compact' }]);
  expect(run(delivered).failure).toBeDefined();
  expect(sentences(run(heard)).at(-1)).toBe('A compacts: drops b');
});
