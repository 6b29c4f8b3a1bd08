import { anchorsOf, type Edit, isInsert, isMark, ROOT, type Spans } from '../document/document.ts';

export type HistoryItem = Edit | { readonly op: 'cut'; readonly inFlight: readonly Edit[] };

/** A delete has no id: it goes by its target. */
export const keyOf = (edit: Edit): string => (edit.op === 'delete' ? `delete ${edit.target}` : `op ${edit.id}`);

// The schema gives equal edits their keys in the same order.
const sameEdit = (first: Edit, second: Edit): boolean => JSON.stringify(first) === JSON.stringify(second);

const subjectOf = (edit: Edit): number => (edit.op === 'delete' ? edit.target : edit.id);

function broken(rule: string, edit: Edit, reason: string): string {
  const name = edit.op === 'delete' ? `the delete of ${edit.target}` : `${edit.op} ${edit.id}`;
  return `${name} ${reason} (${rule}:${subjectOf(edit)})`;
}

/** What a history has said so far. Each method answers with the rule that an entry breaks, if any. */
class Contract {
  private readonly delivered = new Map<number, Edit>();
  private readonly dead = new Set<number>();
  private declared = new Map<string, Edit>();
  private deadAtCut = new Set<number>();
  private newestSettled = ROOT;
  private readonly flaws: readonly string[];
  private readonly spans: Spans;

  constructor(flaws: readonly string[], spans: Spans) {
    this.flaws = flaws;
    this.spans = spans;
  }

  deliver(edit: Edit): string | undefined {
    const earlier = edit.op === 'delete' ? undefined : this.delivered.get(edit.id);
    if (earlier && sameEdit(earlier, edit) && this.flaws.includes('no-dedupe')) return undefined;
    const breach = this.mention(edit, []);
    this.declared.delete(keyOf(edit));
    if (edit.op === 'delete') this.dead.add(edit.target);
    else this.delivered.set(edit.id, edit);
    return breach;
  }

  cut(inFlight: readonly Edit[]): string | undefined {
    const declared = new Map<string, Edit>();
    for (const edit of inFlight) {
      const twice = edit.op !== 'delete' && declared.has(keyOf(edit));
      const breach = twice ? broken('id-reused', edit, 'is declared twice') : this.mention(edit, inFlight);
      if (breach) return breach;
      declared.set(keyOf(edit), edit);
    }
    const forgotten = [...this.declared.values()].find((edit) => !declared.has(keyOf(edit)));
    if (forgotten) return broken('not-redeclared', forgotten, 'is still in flight, so this cut must declare it again');
    this.declared = declared;
    this.deadAtCut = new Set(this.dead);
    this.newestSettled = Math.max(ROOT, ...this.delivered.keys());
    return undefined;
  }

  /** Peritext anchors what is typed on a dead character if a mark has a boundary after it. */
  private passesTombstone(edit: Edit): boolean {
    if (this.spans !== 'peritext' || !isInsert(edit)) return false;
    const marks = [...this.delivered.values(), ...this.declared.values()].filter(isMark);
    return marks
      .flatMap(({ start, end }) => [start, end])
      .some(({ id, side }) => id === edit.after && side === 'after');
  }

  private mention(edit: Edit, companions: readonly Edit[]): string | undefined {
    const isKnown = (id: number): boolean =>
      this.delivered.get(id)?.op === 'insert' || companions.some((other) => isInsert(other) && other.id === id);
    if (edit.op === 'delete') {
      return isKnown(edit.target) ? undefined : broken('anchor-unknown', edit, 'names an unknown character');
    }

    const [delivered, declared] = [this.delivered.get(edit.id), this.declared.get(keyOf(edit))];
    const earlier = delivered ?? declared;
    if (earlier && !sameEdit(earlier, edit)) return broken('id-reused', edit, 'reuses the id of another op');
    if (delivered) return broken('redelivered', edit, 'was already delivered');

    const anchors = anchorsOf(edit).filter((id) => id !== ROOT);
    const unknown = anchors.find((id) => !isKnown(id));
    if (unknown !== undefined) return broken('anchor-unknown', edit, `names the unknown character ${unknown}`);
    const newer = anchors.find((id) => id >= edit.id);
    if (newer) return broken('anchor-not-older', edit, `is not newer than its anchor ${newer}`);
    if (declared) return undefined;

    if (edit.id <= this.newestSettled) {
      return broken('not-fresh', edit, `is older than the settled op ${this.newestSettled}, but was not declared`);
    }
    if (this.flaws.includes('stale-anchors') || this.passesTombstone(edit)) return undefined;
    const dead = anchors.find((id) => this.deadAtCut.has(id));
    return dead ? broken('anchor-settled-dead', edit, `names ${dead}, which was dead at the last cut`) : undefined;
  }
}

/** The first entry that no run of the protocol could produce. `no-dedupe` and `stale-anchors` each lift one rule. */
export function breachIn(
  history: readonly HistoryItem[],
  flaws: readonly string[],
  spans: Spans = 'note',
): { index: number; message: string } | undefined {
  const contract = new Contract(flaws, spans);
  for (const [index, entry] of history.entries()) {
    const breach = entry.op === 'cut' ? contract.cut(entry.inFlight) : contract.deliver(entry);
    if (breach) return { index, message: `At step ${index + 1}, ${breach}` };
  }
  return undefined;
}
