import { type Effect, signal } from '../../../sim/index.ts';
import type { Result } from '../directory/calls.ts';
import { type File, initialInode } from '../directory/disk.ts';
import { bootOrder, isWithin, type LoggedOp, replayOrder } from '../rules/adoption.ts';
import { isCandidate, isScratch } from '../rules/names.ts';
import { SCRATCH_TTL } from '../rules/rules.ts';
import type { Seen } from '../rules/selectors.ts';
import { bodyText } from '../rules/snapshot.ts';
import { currentEntry, ownFile, type ProcessContext, rulesFor, type SurveyedFile } from './context.ts';
import { droppable, outcomeOf } from './evidence.ts';

// The signals that the properties watch. No process reads anything worked out here.

type Findings = Record<string, string | false | null | undefined>;

/** A signal for each finding that has an explanation. */
export function signals(findings: Findings): Effect[] {
  return Object.entries(findings).flatMap(([name, explanation]) => (explanation ? signal(name, explanation) : []));
}

export function auditVerdicts(context: ProcessContext): Effect[] {
  const { self, entries } = context;
  const own = ownFile(context);
  const pick = rulesFor(context).selector.pick(entries, own)?.name;
  return signals({
    'own-superseded':
      entries.some(({ name, verdict }) => name === own && verdict === 'superseded') &&
      `${self.id} judged its own file, ${own}, superseded`,
    'pick-droppable':
      droppable(context).some(({ name }) => name === pick) &&
      `${self.id} judged ${pick} droppable, although a boot would pick it from the same survey`,
  });
}

function weakness({ reading }: SurveyedFile, file: File): string | undefined {
  if (reading?.kind === 'newer-schema') return 'whose schema is newer';
  if (reading?.kind === 'unreadable' || reading?.kind === 'absent') return 'which it could not read';
  return file.stamped ? undefined : 'which has no stamp';
}

/** A scratch file from before the run has a writer outside the cast, which may be at work for all of its first day. */
function isLiveScratch({ name, inode, wanted, stamp }: File): boolean {
  return isScratch(name) && (wanted || (inode === initialInode(name) && stamp.mtime > -SCRATCH_TTL));
}

export function auditUnlink(context: ProcessContext, result: Result): Effect[] {
  const file = result.ghost?.file;
  if (!file) return [];
  const { id, role } = context.self;
  const entry = currentEntry(context);
  const weak = entry && weakness(entry, file);
  const deleted = `${id} deleted ${file.name}`;
  const swapped =
    entry?.reading &&
    entry.ghost &&
    entry.ghost.inode !== file.inode &&
    `${deleted}, a new file with ${bodyText(file.body, file.name)}, after judging ${bodyText(entry.reading, file.name)}`;
  const readOnly = role === 'doctor' || role === 'serve' || (role === 'boot' && file.name !== ownFile(context));
  return signals({
    pruned: entry && deleted,
    'weak-evidence-deleted': weak && `${deleted}, ${weak}`,
    'stranger-deleted':
      !isCandidate(file.name) &&
      !isScratch(file.name) &&
      `${deleted}, which is no snapshot or scratch file of its directory`,
    'reader-deleted': readOnly && `${deleted}, although a ${role} only reads`,
    'live-scratch-deleted': isLiveScratch(file) && `${deleted}, which its writer may still need`,
    'unjudged-deleted': swapped,
    'replacement-missed': entry?.ghost?.replaced && swapped,
  });
}

function orderText(ops: readonly LoggedOp[]): string {
  return ops.map(({ actor, hlc }) => `${actor}:${hlc}`).join(', ');
}

/** The deleted file, if any, that the same boot would have chosen in the same history with deletions off. */
function deletedChoice(context: ProcessContext): Seen | undefined {
  const [{ selector }, own] = [rulesFor(context), ownFile(context)];
  const deleted: Seen[] = context.ghost.deleted.map(({ name, body }) => ({ name, reading: body }));
  const ownFirst = selector.ownFirst ? deleted.find(({ name }) => name === own) : undefined;
  const choice = ownFirst ?? selector.pick([...context.entries, ...deleted], own);
  return deleted.find((file) => file === choice);
}

export function auditBoot(context: ProcessContext): Effect[] {
  const { id } = context.self;
  const adopted = context.outcome?.adopted;
  if (!adopted) {
    const missed = outcomeOf(context, deletedChoice(context)).adopted;
    return signals({
      'replay-after-gc': missed && `${id} replays in full; without deletions it would adopt ${missed.name}`,
    });
  }
  const { log } = rulesFor(context);
  const { cutoff } = adopted.reading;
  const [booted, replayed] = [orderText(bootOrder(cutoff, log)), orderText(replayOrder(log))];
  return signals({
    adopted: `${id} adopted ${adopted.name}`,
    'boot-differs':
      isWithin(cutoff, log) &&
      booted !== replayed &&
      `${id} booted from ${adopted.name} with ops in the order ${booted}; a replay applies ${replayed}`,
  });
}

export function auditServe(context: ProcessContext, result: Result): Effect[] {
  return signals({
    'served-file-deleted':
      result.ghost?.deleted && `${context.self.id} cannot serve ${ownFile(context)}: it was deleted`,
  });
}
