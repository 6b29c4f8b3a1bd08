import { afterCall, afterNotice, firstContext } from '../../devices/actor.ts';
import type { Answer, Call, Notice } from '../../devices/device.ts';
import { START_TIME } from '../../devices/host/host.ts';
import { DEVICE_ACTORS, DEVICES, deviceOf, type Seed } from '../../devices/registry.ts';
import { ModelError } from '../../model/errors.ts';
import { buildsFormat1 } from '../../model/format-1.ts';
import { hearing, withMail } from './mailbox.ts';
import { afterTurn, blockerOf, inPhases, NOTHING, nextAlone, type Timer, withCall, withProgress } from './pending.ts';
import type { Code } from './runtime/bundle.ts';
import type { Input, Turn } from './runtime/turn.ts';
import { Instance } from './sandbox/instance.ts';
import { DEFAULT_REPEATS, STUCK, wordCrash } from './state.ts';

const ID = 'setup';
const PID = 100;
const MAX_TURNS = 20_000;

/** Runs an export alone, with no faults. All that it writes is durable. */
export function runSetup(code: Code, entry: string, params: unknown, isTab?: boolean): Seed {
  const { bareDisk } = Object(params);
  const contexts = Object.fromEntries(DEVICE_ACTORS.map((actor) => [actor, firstContext(actor, { bareDisk })]));
  let now = START_TIME;
  let operations = NOTHING;
  let last: Input | undefined;
  let hasReturned = false;
  let turns = 0;
  const turnsHad = new Map<number, number>();

  function make(call: Call): Answer {
    const { actor } = deviceOf(call);
    const { context, answer, posts } = afterCall(contexts[actor], call, ID);
    contexts[actor] = context;
    for (const mail of posts) operations = { ...operations, mailbox: withMail(operations, mail) };
    return answer;
  }

  function notify(notice: Notice): void {
    for (const actor of DEVICE_ACTORS) contexts[actor] = afterNotice(contexts[actor], notice).context;
  }

  /** Once it has returned or waits for rest, a timer that repeats has only the turns that it is owed. */
  const isDone = (): boolean => hasReturned || operations.calls.some(({ ask }) => ask.call === 'idle');
  const mayFire = ({ chain }: Timer): boolean =>
    chain === undefined || !isDone() || (turnsHad.get(chain) ?? 0) < DEFAULT_REPEATS;

  function nextInput(): Input | undefined {
    for (;;) {
      const { answered, ready, arrival, timer } = nextAlone({ ...operations, now }, mayFire);
      if (answered) return { id: answered.id, answer: answered.answer, now };
      if (arrival) {
        const { answer, mailbox } = hearing(operations, arrival);
        operations = { ...operations, mailbox };
        return { id: arrival.listener.id, answer, now };
      }
      if (timer?.chain && isDone()) turnsHad.set(timer.chain, (turnsHad.get(timer.chain) ?? 0) + 1);
      if (timer) return { id: timer.id, now: Math.max(now, timer.due) };
      if (!ready) return atRest();
      const answer = make(ready.call);
      operations = withCall(operations, withProgress(ready.pending, ready.branch, answer));
    }
  }

  function atRest(): Input | undefined {
    const idle = operations.calls.find(({ ask }) => ask.call === 'idle');
    if (idle) return { id: idle.id, answer: {}, now };
    if (hasReturned && !blockerOf(operations)) return undefined;
    throw new ModelError(`${ID} never returns. It runs alone, so it can neither receive nor choose.`);
  }

  function drive(turn: Turn): Input | undefined {
    if (turn.crash) throw new ModelError(wordCrash(ID, turn.crash));
    if (turn.emitted.some((emitted) => 'to' in emitted)) throw new ModelError(`${ID} runs alone, so it cannot send.`);
    if (++turns > MAX_TURNS) throw new ModelError(`${ID} goes on past the limit of ${MAX_TURNS} calls and timers.`);
    operations = inPhases(afterTurn(operations, turn, { now, cause: last?.id }), turn.task);
    for (const emitted of turn.emitted) if ('told' in emitted) make(emitted.told);
    hasReturned ||= turn.returned !== undefined;
    if (turn.exited && !hasReturned) throw new ModelError(`${ID} ${STUCK}.`);
    last = turn.exited ? undefined : nextInput();
    if (last && last.now > now) {
      now = last.now;
      notify({ type: 'weft.advance', owner: ID, now });
    }
    return last;
  }

  const isFormat1 = buildsFormat1();
  new Instance(code, { id: ID, entry, params, life: 0, pid: PID, now, pauses: false, isTab, isFormat1 }).run(drive);
  notify({ type: 'weft.ended', owner: ID });
  return Object.assign({}, ...DEVICES.map((device) => device.save?.(contexts[device.actor])));
}
