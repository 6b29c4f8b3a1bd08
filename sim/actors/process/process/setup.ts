import { perform } from '../../../devices/disk/perform.ts';
import { closeAll, EMPTY_VOLUME, syncAll, type Volume } from '../../../devices/disk/volume.ts';
import { performOnStore, type Records } from '../../../devices/store/machine.ts';
import { ModelError } from '../../../model/errors.ts';
import { type Answer, type DeviceCall, isStoreCall } from '../calls/calls.ts';
import type { Code } from '../runtime/bundle.ts';
import type { Input, Turn } from '../runtime/turn.ts';
import { Instance } from '../sandbox/instance.ts';
import { afterTurn, hasCallsInFlight, NOTHING, nextAlone, withCall, withProgress } from './agenda.ts';
import { wordCrash } from './state.ts';

const ID = 'setup';
const PID = 100;
const MAX_TURNS = 20_000;

/** What the disk and the store hold at first. */
export interface Seed {
  readonly volume: Volume;
  readonly records: Records;
}

/** Runs an export alone, with no faults. All that it writes is durable. */
export function runSetup(code: Code, entry: string, params: unknown): Seed {
  let volume = EMPTY_VOLUME;
  let records: Records = [];
  let agenda = NOTHING;
  let last: Input | undefined;
  let hasReturned = false;
  let [turns, epoch] = [0, 0];

  function make(call: DeviceCall): Answer {
    let answer: Answer;
    if (isStoreCall(call)) [records, answer] = performOnStore(records, call);
    else [volume, answer] = perform(volume, ID, call);
    volume = syncAll(volume);
    return answer;
  }

  function nextInput(): Input {
    for (;;) {
      const { answered, ready, timer } = nextAlone(agenda);
      if (answered) return { id: answered.id, answer: answered.answer, now: volume.now };
      if (timer) return { id: timer.id, now: Math.max(volume.now, timer.due) };
      if (!ready) throw new ModelError(`${ID} never returns. It runs alone, so it can neither receive nor choose.`);
      agenda = withCall(agenda, withProgress(ready.pending, ready.branch, make(ready.call)));
    }
  }

  function drive(turn: Turn): Input | undefined {
    if (turn.crash) throw new ModelError(wordCrash(ID, turn.crash));
    if (turn.emitted.some((emitted) => 'to' in emitted)) throw new ModelError(`${ID} runs alone, so it cannot send.`);
    if (++turns > MAX_TURNS) throw new ModelError(`${ID} goes on past the limit of ${MAX_TURNS} calls and timers.`);
    agenda = afterTurn(agenda, turn, { now: volume.now, epoch, cause: last?.id });
    hasReturned ||= turn.returned !== undefined;
    if (turn.exited || (hasReturned && !hasCallsInFlight(agenda))) return undefined;
    last = nextInput();
    volume = { ...volume, now: last.now };
    if (last.answer) epoch++;
    return last;
  }

  new Instance(code, { id: ID, entry, params, life: 0, pid: PID, now: volume.now }).run(drive);
  return { volume: closeAll(volume, ID), records };
}
