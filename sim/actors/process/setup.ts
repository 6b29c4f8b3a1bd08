import { afterCall, afterNotice, firstContext } from '../../devices/actor.ts';
import type { Answer, Call, Notice } from '../../devices/device.ts';
import { START_TIME } from '../../devices/host/host.ts';
import { DEVICE_ACTORS, DEVICES, deviceOf, type Seed } from '../../devices/registry.ts';
import { ModelError } from '../../model/errors.ts';
import { afterTurn, hasCallsInFlight, NOTHING, nextAlone, withCall, withProgress } from './pending.ts';
import type { Code } from './runtime/bundle.ts';
import type { Input, Turn } from './runtime/turn.ts';
import { Instance } from './sandbox/instance.ts';
import { wordCrash } from './state.ts';

const ID = 'setup';
const PID = 100;
const MAX_TURNS = 20_000;

/** Runs an export alone, with no faults. All that it writes is durable. */
export function runSetup(code: Code, entry: string, params: unknown): Seed {
  const { bareDisk } = Object(params);
  const contexts = Object.fromEntries(DEVICE_ACTORS.map((actor) => [actor, firstContext(actor, { bareDisk })]));
  let now = START_TIME;
  let operations = NOTHING;
  let last: Input | undefined;
  let hasReturned = false;
  let [turns, epoch] = [0, 0];

  function make(call: Call): Answer {
    const { actor } = deviceOf(call);
    const { context, answer } = afterCall(contexts[actor], call, ID);
    contexts[actor] = context;
    return answer;
  }

  function notify(notice: Notice): void {
    for (const actor of DEVICE_ACTORS) contexts[actor] = afterNotice(contexts[actor], notice).context;
  }

  function nextInput(): Input {
    for (;;) {
      const { answered, ready, timer } = nextAlone(operations);
      if (answered) return { id: answered.id, answer: answered.answer, now };
      if (timer) return { id: timer.id, now: Math.max(now, timer.due) };
      if (!ready) throw new ModelError(`${ID} never returns. It runs alone, so it can neither receive nor choose.`);
      operations = withCall(operations, withProgress(ready.pending, ready.branch, make(ready.call)));
    }
  }

  function drive(turn: Turn): Input | undefined {
    if (turn.crash) throw new ModelError(wordCrash(ID, turn.crash));
    if (turn.emitted.some((emitted) => 'to' in emitted)) throw new ModelError(`${ID} runs alone, so it cannot send.`);
    if (++turns > MAX_TURNS) throw new ModelError(`${ID} goes on past the limit of ${MAX_TURNS} calls and timers.`);
    operations = afterTurn(operations, turn, { now, epoch, cause: last?.id });
    hasReturned ||= turn.returned !== undefined;
    if (turn.exited || (hasReturned && !hasCallsInFlight(operations))) return undefined;
    last = nextInput();
    if (last.now > now) notify({ type: 'weft.advance', owner: ID, now: last.now });
    now = last.now;
    if (last.answer) epoch++;
    return last;
  }

  new Instance(code, { id: ID, entry, params, life: 0, pid: PID, now }).run(drive);
  notify({ type: 'weft.ended', owner: ID });
  return Object.assign({}, ...DEVICES.map((device) => device.save?.(contexts[device.actor])));
}
