import type { ScriptedRun, Workload } from '../../../sim/index.ts';
import { CERTIFIER } from '../../kit/protocol/certifier.ts';
import type { Message } from '../../kit/protocol/messages.ts';
import { includes, replicaNames, type Vector } from '../../kit/protocol/vector.ts';
import { replicasIn } from '../../kit/replica/datatype.ts';
import { recordsOf, type Side } from '../document/document.ts';
import { anchorNames, mirrors } from '../editing/choices.ts';
import { namesIn, START } from '../editing/names.ts';
import type { ReplicaContext } from '../protocol/context.ts';
import { current } from '../protocol/durable.ts';
import type { Marks } from '../replica/datatype.ts';
import type { MarksParams } from '../scope/params.ts';

const SIDES: readonly Side[] = ['before', 'after'];

/** One trial of the design note's randomised test (`pbt_trial` in its `marks_gc_check.py`). All replicas compact before any edits again. */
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
    for (let left = random.int(4, 10); left > 0; left--) this.editAndSync();
    const exchanged = this.opsSoFar();
    if (random.chance(0.55)) this.holdBack(random.pick(this.editors));
    while (this.deliverOp(exchanged));
    this.run.take({ actor: CERTIFIER, do: 'propose' });
    while (this.deliver(({ type }) => type !== 'op'));

    const beforeCut = this.opsSoFar();
    const heldBack = beforeCut.reduce((total, seq, slot) => total + seq - exchanged[slot], 0);
    let late = heldBack * this.editors.length;
    for (let left = random.int(4, 10) + late; left > 0; left--) {
      if (late > 0 && random.chance(0.5)) {
        late--;
        this.deliverOp(beforeCut);
      } else {
        this.editAndSync();
      }
    }
    while (this.deliverOp(beforeCut));
  }

  private opsSoFar(): Vector {
    return this.replicas().map(({ durable }, slot) => durable.vector[slot]);
  }

  private replicas(): ReplicaContext[] {
    return replicasIn<Marks>(this.run.state).map(({ context }) => context);
  }

  private contextOf(replica: string): ReplicaContext {
    return this.run.state.actor(replica).context as ReplicaContext;
  }

  /** Ids come from one counter: each op is newer than all before it, wherever they were made. */
  private take(actor: string, kind: string, data: object): void {
    const at = Math.max(...this.replicas().map(({ durable }) => durable.clock)) + 1;
    this.run.take({ actor, do: kind, with: { ...data, at } });
  }

  private editAndSync(): void {
    const { random } = this.run;
    const editor = random.pick(this.editors);
    const context = this.contextOf(editor);
    const live = anchorNames(context);
    const roll = random.int(1, 100);
    if (roll <= 45 || live.length === 0) this.insert(editor, live);
    else if (roll <= 65) this.take(editor, 'delete', { target: random.pick(live) });
    else this.mark(editor, context, 0.7);

    const others = this.editors.filter((other) => other !== editor);
    if (others.length === 0 || !random.chance(0.3)) return;
    const to = random.pick(others);
    while (this.deliverOp(this.contextOf(editor).durable.vector, to));
  }

  private insert(editor: string, live: readonly string[]): void {
    this.take(editor, 'insert', { after: this.run.random.pick([START, ...live]) });
  }

  /** `mirroring` is the chance that a remove copies the boundaries of an add. */
  private mark(editor: string, context: ReplicaContext, mirroring: number): void {
    const { random } = this.run;
    const { document } = current(context.durable);
    const records = recordsOf(document);
    if (records.length === 0) return;
    const kind = random.chance(0.7) ? 'mark' : 'unmark';
    const adds = kind === 'unmark' && random.chance(mirroring) ? mirrors(context, records) : [];
    if (adds.length > 0) {
      this.take(editor, kind, random.pick(adds));
      return;
    }
    // The end is drawn from the start on, which is not the same as sorting two draws.
    const first = random.int(0, records.length - 1);
    const [start, end] = [first, random.int(first, records.length - 1)].map((at) =>
      namesIn(document).nameOf(records[at]),
    );
    const markType = random.pick(this.params.markTypes);
    this.take(editor, kind, { markType, start, startSide: random.pick(SIDES), end, endSide: random.pick(SIDES) });
  }

  /** No held-back op names another. */
  private holdBack(editor: string): void {
    const { random } = this.run;
    const context = this.contextOf(editor);
    for (let left = random.int(1, 2); left > 0; left--) this.insert(editor, anchorNames(context));
    if (this.params.policy === 'retention-roots' && random.chance(0.6)) this.mark(editor, context, 0);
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
