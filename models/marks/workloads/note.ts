import type { ScriptedRun, Workload } from '../../../sim/index.ts';
import { CERTIFIER } from '../certifier.ts';
import { recordsOf, type Side } from '../document/document.ts';
import { anchorNames, mirrors } from '../editing/choices.ts';
import { namesIn, START } from '../editing/names.ts';
import type { MarksParams } from '../params.ts';
import type { ReplicaContext } from '../protocol/context.ts';
import { current } from '../protocol/durable.ts';
import type { Message } from '../protocol/messages.ts';
import { includes, replicaNames, type Vector } from '../protocol/vector.ts';
import { replicaMachine } from '../replica.ts';

const SIDES: readonly Side[] = ['before', 'after'];

/** One trial of the design note's randomised test. All replicas compact before any edits again. */
class Trial {
  private readonly run: ScriptedRun;
  private readonly params: MarksParams;
  /** The others only listen. */
  private readonly editors: readonly string[];

  constructor(run: ScriptedRun, params: MarksParams) {
    this.run = run;
    this.params = params;
    this.editors = replicaNames(run.random.int(Math.min(2, params.replicas), params.replicas));
  }

  epoch(): void {
    const { random } = this.run;
    for (let left = random.int(4, 10); left > 0; left--) {
      this.edit();
      if (random.chance(0.3)) this.sync();
    }
    const exchanged = this.opsSoFar();
    if (random.chance(0.55)) this.holdBack();
    while (this.deliverOp(exchanged));
    this.run.take({ actor: CERTIFIER, do: 'propose' });
    while (this.deliver(({ type }) => type !== 'op'));

    const beforeCut = this.opsSoFar();
    let [edits, late] = [random.int(4, 10), this.run.state.inFlight().length];
    while (edits + late > 0) {
      if (random.int(1, edits + late) <= edits) {
        edits--;
        this.edit();
      } else {
        late--;
        this.deliverOp(beforeCut);
      }
    }
  }

  private opsSoFar(): Vector {
    return this.replicas().map(({ durable }, slot) => durable.vector[slot]);
  }

  private replicas(): ReplicaContext[] {
    return this.run.state.all(replicaMachine).map(({ context }) => context);
  }

  private contextOf(replica: string): ReplicaContext {
    return this.run.state.actor(replica).context as ReplicaContext;
  }

  /** Ids come from one counter: each op is newer than all before it, wherever they were made. */
  private take(actor: string, kind: string, data: object): void {
    const at = Math.max(...this.replicas().map(({ durable }) => durable.clock)) + 1;
    this.run.take({ actor, do: kind, with: { ...data, at } });
  }

  private edit(): void {
    const { random } = this.run;
    const editor = random.pick(this.editors);
    const live = anchorNames(this.contextOf(editor));
    const roll = random.int(1, 100);
    if (roll <= 45 || live.length === 0) this.insert(editor);
    else if (roll <= 65) this.take(editor, 'delete', { target: random.pick(live) });
    else this.mark(editor);
  }

  private insert(editor: string): void {
    const live = anchorNames(this.contextOf(editor));
    const prepends = this.params.workload !== 'note-no-prepend' || live.length === 0;
    this.take(editor, 'insert', { after: this.run.random.pick(prepends ? [START, ...live] : live) });
  }

  private mark(editor: string): void {
    const { random } = this.run;
    const context = this.contextOf(editor);
    const { document } = current(context.durable);
    const records = recordsOf(document);
    if (records.length === 0) return;
    const kind = random.chance(0.7) ? 'mark' : 'unmark';
    const adds = kind === 'unmark' && random.chance(0.7) ? mirrors(context, records) : [];
    if (adds.length > 0) {
      this.take(editor, kind, random.pick(adds));
      return;
    }
    const ends = [random.int(0, records.length - 1), random.int(0, records.length - 1)];
    const [start, end] = [Math.min(...ends), Math.max(...ends)].map((at) => namesIn(document).nameOf(records[at]));
    const markType = random.pick(this.params.markTypes);
    this.take(editor, kind, { markType, start, startSide: random.pick(SIDES), end, endSide: random.pick(SIDES) });
  }

  private holdBack(): void {
    const { random } = this.run;
    for (let left = random.int(1, 2); left > 0; left--) this.insert(random.pick(this.editors));
    if (this.params.policy === 'retention-roots' && random.chance(0.6)) this.mark(random.pick(this.editors));
  }

  /** One editor gets all that another has. */
  private sync(): void {
    const from = this.run.random.pick(this.editors);
    const others = this.editors.filter((editor) => editor !== from);
    if (others.length === 0) return;
    const to = this.run.random.pick(others);
    while (this.deliverOp(this.contextOf(from).durable.vector, to));
  }

  private deliverOp(among: Vector, to?: string): boolean {
    return this.deliver((message) => message.type === 'op' && includes(among, message.op), to);
  }

  private deliver(wanted: (message: Message) => boolean, to?: string): boolean {
    return this.run.takeAny(
      ({ actor, kind }) => kind === 'deliver' && actor === (to ?? actor),
      (_step, message) => wanted(message as Message),
    );
  }
}

export function noteWorkload(params: MarksParams): Workload {
  return {
    script(run) {
      const trial = new Trial(run, params);
      for (let left = run.random.int(1, Math.max(1, params.cuts)); left > 0; left--) trial.epoch();
    },
    demands: ['eventually-converges'],
  };
}
