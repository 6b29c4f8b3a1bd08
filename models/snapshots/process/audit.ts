import { type Effect, signal } from '../../../sim/index.ts';
import type { DeletedFile, Result } from '../directory/calls.ts';
import { type File, initialInode } from '../directory/disk.ts';
import { bootOrder, isWithin, type LoggedOp, replayOrder } from '../rules/adoption.ts';
import { schemaOf } from '../rules/builds.ts';
import { isCandidate, isScratch } from '../rules/names.ts';
import { SCRATCH_TTL } from '../rules/rules.ts';
import { type Decoded, ownFiles } from '../rules/selectors.ts';
import { bodyText, decodes, HOUR } from '../rules/snapshot.ts';
import {
  currentEntry,
  isOwnIn,
  ownFile,
  type ProcessContext,
  rulesFor,
  type SurveyedFile,
  type Tally,
} from './context.ts';
import { droppable, outcomeOf } from './evidence.ts';

// The signals that the properties watch. No process reads anything worked out here.

type Findings = Record<string, string | false | null | undefined>;

/** A signal for each finding that has an explanation. */
export function signals(findings: Findings): Effect[] {
  return Object.entries(findings).flatMap(([name, explanation]) => (explanation ? signal(name, explanation) : []));
}

export function auditVerdicts(context: ProcessContext): Effect[] {
  const { self, entries } = context;
  const own = entries.filter(({ name, reading }) => isOwnIn(context)(name) && decodes(reading));
  const pick = rulesFor(context).selector.pick(entries, isOwnIn(context))?.name;
  return signals({
    'own-superseded':
      own.length > 0 &&
      own.every(({ verdict }) => verdict === 'superseded') &&
      `${self.id} judged its own file, ${own[0].name}, superseded`,
    'pick-droppable':
      droppable(context).some(({ name }) => name === pick) &&
      `${self.id} judged ${pick} droppable, although a boot would pick it from the same survey`,
  });
}

/** A boot's drop of its own file has no verdict from a survey, and goes by a second read in place of a stamp. */
function weakness({ reading, verdict }: SurveyedFile, file: File): string | undefined {
  if (reading?.kind === 'newer-schema') return 'whose schema is newer';
  if (reading?.kind === 'unreadable' || reading?.kind === 'absent') return 'which it could not read';
  return file.stamped || !verdict ? undefined : 'which has no stamp';
}

/** A scratch file from before the run has a writer outside the cast, which may be at work for all of its first day. */
function isLiveScratch({ name, inode, wanted, stamp }: File, days = 0): boolean {
  return isScratch(name) && (wanted || (inode === initialInode(name) && days * 24 * HOUR - stamp.mtime < SCRATCH_TTL));
}

export function auditUnlink(context: ProcessContext, result: Result): Effect[] {
  const file = result.ghost?.file;
  if (!file) return [];
  const { id, role } = context.self;
  const entry = currentEntry(context);
  const weak = entry && weakness(entry, file);
  const name = context.quarantined ? context.queue[0] : file.name;
  const deleted = `${id} deleted ${name}`;
  const swapped =
    entry?.reading &&
    entry.ghost &&
    entry.ghost.inode !== file.inode &&
    `${deleted}, a new file with ${bodyText(file.body, name)}, after judging ${bodyText(entry.reading, name)}`;
  const readOnly = role === 'doctor' || role === 'serve' || (role === 'boot' && !isOwnIn(context)(name));
  return signals({
    pruned: entry && deleted,
    'weak-evidence-deleted': weak && `${deleted}, ${weak}`,
    'stranger-deleted':
      !isCandidate(name) && !isScratch(name) && `${deleted}, which is no snapshot or scratch file of its directory`,
    'reader-deleted': readOnly && `${deleted}, although a ${role} only reads`,
    'live-scratch-deleted': isLiveScratch(file, result.ghost?.days) && `${deleted}, which its writer may still need`,
    'unjudged-deleted': swapped,
    'recheck-fooled': entry?.ghost?.replaced && swapped,
    'replacement-missed': entry?.ghost?.replaced === 'other-stamp' && swapped,
  });
}

export function tallyUnlink(context: ProcessContext, result: Result): Tally {
  const { self, tally } = context;
  const body = currentEntry(context) && result.ghost?.file?.body;
  if (!decodes(body) || [self.build.schema, ...tally.schemasDeleted].includes(schemaOf(body))) return tally;
  return {
    ...tally,
    schemasDeleted: [...tally.schemasDeleted, schemaOf(body)].sort((first, second) => first - second),
  };
}

/** Its own, and the best of the others. */
export const FILES_KEPT = 2;

function snapshotsListed({ ghost }: Result): File[] {
  return ghost?.listed?.filter(({ body }) => decodes(body)) ?? [];
}

export function crowdIn(result: Result): string[] {
  const inodes = snapshotsListed(result).map(({ inode }) => inode);
  return inodes.length > FILES_KEPT ? inodes : [];
}

/** At the listing that follows a sweep's last prune. */
export function auditSurvivors({ self, ghost }: ProcessContext, result: Result): Effect[] {
  const names = snapshotsListed(result).flatMap(({ name, inode }) => (ghost.crowd.includes(inode) ? name : []));
  return signals({
    'sweep-left-too-many': names.length > FILES_KEPT && `${self.id} has swept, and left ${names.join(', ')}`,
  });
}

function orderText(ops: readonly LoggedOp[]): string {
  return ops.map(({ actor, hlc }) => `${actor}:${hlc}`).join(', ');
}

/** The deleted file, if any, that the same boot would have chosen in the same history with deletions off. */
function deletedChoice(context: ProcessContext): DeletedFile | undefined {
  const [{ selector }, isOwn] = [rulesFor(context), isOwnIn(context)];
  const deleted = context.ghost.deleted.map(({ name, body }) => ({ name, reading: body }));
  const ownFirst = selector.ownFirst ? deleted.find(({ name }) => isOwn(name)) : undefined;
  const choice = ownFirst ?? selector.pick([...context.entries, ...deleted], isOwn);
  return context.ghost.deleted.find((_, index) => deleted[index] === choice);
}

/** For a boot that replays, the deleted file that it would have adopted. */
function missedFile(context: ProcessContext): DeletedFile | undefined {
  const file = deletedChoice(context);
  return file && outcomeOf(context, { name: file.name, reading: file.body }).adopted ? file : undefined;
}

export function tallyBoot(context: ProcessContext): Tally {
  const { tally, outcome } = context;
  if (outcome?.adopted) return tally;
  const file = missedFile(context);
  const missed = file ? [...tally.missed, { name: file.name, inode: file.inode }] : tally.missed;
  return { ...tally, replays: tally.replays + 1, missed };
}

/** An actor's own file is not ranked, and one that went after the boot had listed it lost to a later winner. */
function auditRanking(context: ProcessContext): Effect[] {
  const file = deletedChoice(context);
  const wins =
    file?.superseded && !isOwnIn(context)(file.name) && !context.entries.some(({ name }) => name === file.name);
  return signals({
    'loser-won': wins && `${file.name} was deleted as superseded, and ${context.self.id} would now rank it first`,
  });
}

function auditReplay(context: ProcessContext): Effect[] {
  const { self, run, tally } = context;
  const missed = missedFile(context);
  return signals({
    'replay-after-gc': missed && `${self.id} replays in full; without deletions it would adopt ${missed.name}`,
    'replayed-again':
      tally.ownUnusableIn === run - 1 &&
      `${self.id} found its own file unusable in its last boot, and replays in this one`,
  });
}

function auditAdoption(context: ProcessContext, adopted: Decoded): Effect[] {
  const { id } = context.self;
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

export function auditBoot(context: ProcessContext): Effect[] {
  const adopted = context.outcome?.adopted;
  return [...(adopted ? auditAdoption(context, adopted) : auditReplay(context)), ...auditRanking(context)];
}

/** For a serve that has to look for its file. */
export function auditServeByListing(context: ProcessContext): Effect[] {
  const isOwn = isOwnIn(context);
  const lost = ownFiles(context.entries, isOwn).length === 0 && context.ghost.deleted.find(({ name }) => isOwn(name));
  return signals({ 'served-file-deleted': lost && `${context.self.id} cannot serve ${lost.name}: it was deleted` });
}

export function auditServe(context: ProcessContext, result: Result): Effect[] {
  return signals({
    'served-file-deleted':
      result.ghost?.deleted && `${context.self.id} cannot serve ${ownFile(context)}: it was deleted`,
  });
}
