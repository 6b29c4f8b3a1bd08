import type { Result } from '../directory/calls.ts';
import { decodedBy } from '../rules/builds.ts';
import { isCandidate } from '../rules/names.ts';
import { isDroppable, verdictsOf } from '../rules/rules.ts';
import { isDecoded, NONE_OWN, ranked, rivals, type Seen } from '../rules/selectors.ts';
import { type Body, decodes, headerOf, isUsable, type Reading, sameStamp } from '../rules/snapshot.ts';
import { type BootResult, isOwnIn, ownFile, type ProcessContext, rulesFor, type SurveyedFile } from './context.ts';

type Change = Partial<ProcessContext>;

/** The result with each body as the build of this process decodes it. */
export function asSeenBy({ self }: ProcessContext, result: Result): Result {
  const decode = <TFile extends { body: Body }>(file: TFile): TFile => ({
    ...file,
    body: decodedBy(self.build, file.body),
  });
  const { body, ghost } = result;
  return {
    ...result,
    body: body && decodedBy(self.build, body),
    ghost: ghost && { ...ghost, deleted: ghost.deleted?.map(decode), listed: ghost.listed?.map(decode) },
  };
}

export function readingOf({ body, error }: Result): Reading {
  return body ?? { kind: error === 'ENOENT' ? 'absent' : 'unreadable' };
}

function changeCurrent(
  { entries, queue }: ProcessContext,
  change: (entry: SurveyedFile) => Partial<SurveyedFile>,
): SurveyedFile[] {
  return entries.map((entry) => (entry.name === queue[0] ? { ...entry, ...change(entry) } : entry));
}

/** A boot that reads its own file first never takes that file from the survey. */
function noteDeleted(context: ProcessContext, result: Result): Change {
  const isChoosing = ['boot', 'session', 'serve'].includes(context.self.role) && !context.outcome;
  if (!isChoosing) return {};
  const skipped = rulesFor(context).selector.ownFirst ? ownFile(context) : null;
  const fresh = result.ghost?.deleted?.filter(({ name }) => name !== skipped) ?? [];
  return { ghost: { ...context.ghost, deleted: [...context.ghost.deleted, ...fresh] } };
}

export function noteOwnFileAbsent({ ghost }: ProcessContext, result: Result): Change {
  return { ...lookAt([]), ghost: { ...ghost, deleted: result.ghost?.deleted ?? [] } };
}

/** A boot that has read its own file first does not read it again. */
export function forgetListing(context: ProcessContext): Change {
  const { ownFirst } = rulesFor(context).selector;
  const deleted = context.ghost.deleted.filter(({ name }) => ownFirst && name === ownFile(context));
  return { ...lookAt([]), ghost: { ...context.ghost, deleted } };
}

export function lookAt(names: readonly string[]): Change {
  return { queue: names, entries: names.map((name) => ({ name })) };
}

/** The RFC's a_file_that_is_not_a_snapshot_is_left_alone and an_empty_or_absent_directory_is_not_an_error. */
export function noteListing(context: ProcessContext, result: Result): Change {
  return { ...lookAt(result.names?.filter(isCandidate) ?? []), ...noteDeleted(context, result) };
}

export function keepOwnNames(context: ProcessContext): Change {
  return lookAt(context.queue.filter(isOwnIn(context)));
}

export function ownUnusable(context: ProcessContext): string | undefined {
  return context.entries.find(({ name, verdict }) => isOwnIn(context)(name) && verdict === 'unusable')?.name;
}

export function noteStamp(context: ProcessContext, { stamp }: Result): Change {
  return stamp ? { entries: changeCurrent(context, () => ({ stamp })) } : {};
}

export function noteReading(context: ProcessContext, result: Result): Change {
  const file = result.ghost?.file;
  const entries = changeCurrent(context, ({ stamp }) => ({
    reading: readingOf(result),
    ...(file && { ghost: { inode: file.inode, blindTo: stamp ? [file.stamp, stamp] : [file.stamp] } }),
  }));
  return { entries, ...noteDeleted(context, result) };
}

export function noteRecheck(context: ProcessContext, result: Result): Change {
  const file = result.ghost?.file;
  const entries = changeCurrent(context, ({ ghost }) => {
    if (!ghost || !file || file.inode === ghost.inode) return {};
    const isBlind = ghost.blindTo.some((stamp) => sameStamp(stamp, file.stamp));
    return { ghost: { ...ghost, replaced: isBlind ? 'same-stamp' : 'other-stamp' } };
  });
  return { entries };
}

export function giveVerdicts(context: ProcessContext): Change {
  const verdicts = verdictsOf(context.entries, isOwnIn(context), rulesFor(context));
  return { entries: context.entries.map((entry, index) => ({ ...entry, verdict: verdicts[index] })) };
}

export function droppable({ entries }: ProcessContext): SurveyedFile[] {
  return entries.filter(({ verdict }) => isDroppable(verdict));
}

/** Droppable, stamped, inside the directory and, in a repair, planned. */
export function prunable(context: ProcessContext): string[] {
  const { contains } = rulesFor(context);
  // The RFC's refusal 4: without a stamp there is nothing to re-check, so the file stays.
  return droppable(context)
    .filter(({ name, stamp }) => stamp && contains(name) && (context.plan?.includes(name) ?? true))
    .map(({ name }) => name);
}

export function noteHeader(context: ProcessContext, result: Result): Change {
  return noteReading(context, { ...result, body: result.body && headerOf(result.body) });
}

/** Best header first, then the files whose header could not be read. One that is gone or empty is left out. */
export function queueByHeader(context: ProcessContext): Change {
  const rest = context.entries.filter(({ reading }) => !decodes(reading) && reading?.kind !== 'absent');
  const best = ranked(rivals(context.entries, NONE_OWN), rulesFor(context).selector.key);
  return { queue: [...best, ...rest].map(({ name }) => name) };
}

export function forgetFilesPassed({ entries, queue, ghost }: ProcessContext): Change {
  const deleted = ghost.deleted.filter(({ body }) => isUsable(body));
  return { entries: entries.filter(({ name }) => queue.includes(name)), ghost: { ...ghost, deleted } };
}

/** There is no second choice: a file that the adoption guard refuses means a full replay. */
export function outcomeOf(context: ProcessContext, choice: Seen | undefined): BootResult {
  if (!choice || !isDecoded(choice)) return { adopted: null, refused: null };
  const [{ name, reading }, { adopts, log }] = [choice, rulesFor(context)];
  return adopts(reading.cutoff, log) ? { adopted: { name, reading }, refused: null } : { adopted: null, refused: name };
}

export function chooseFileRead(context: ProcessContext, { body }: Result): Change {
  return { outcome: outcomeOf(context, { name: context.queue[0], reading: body }) };
}

export function chooseBestSeen(context: ProcessContext): Change {
  return { outcome: outcomeOf(context, rulesFor(context).selector.pick(context.entries, isOwnIn(context))) };
}
