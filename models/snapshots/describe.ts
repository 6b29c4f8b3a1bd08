import type { StepRecord } from '../../sim/index.ts';
import type { FileCall, Result } from './directory/calls.ts';
import type { DirectoryContext, DirectoryEvent, SystemCall } from './directory/machine.ts';
import { pathOf, verdictsIn } from './inspect.ts';
import { type BootResult, currentEntry, ownFile, type ProcessContext, rulesFor } from './process/context.ts';
import { asSeenBy, readingOf } from './process/evidence.ts';
import { FIRST_SCHEMA } from './rules/builds.ts';
import { isCandidate, isScratch } from './rules/names.ts';
import { bodyText, HOUR, headerOf, type Stamp, sameStamp } from './rules/snapshot.ts';

interface Moment {
  readonly process: ProcessContext;
  readonly directory: DirectoryContext;
  /** Whether the call is made inside the state of this name. */
  within(part: string): boolean;
}

function ageText({ mtime }: Stamp, now: number): string {
  const hours = Math.trunc((now - mtime) / HOUR);
  return mtime > now ? 'its mtime is in the future' : `it is ${hours} ${hours === 1 ? 'hour' : 'hours'} old`;
}

function statText(path: string, { stamp, now = 0, error }: Result, { process, within }: Moment): string {
  const again = within('rechecking');
  const act = `stats ${path}${again ? ' again' : ''}`;
  if (!stamp) return `${act}: ${error === 'ENOENT' ? 'it is gone' : 'it has no stamp'}`;
  if (within('collectScratch')) return `${act}: ${ageText(stamp, now)}`;
  if (!again) return act;
  const judged = currentEntry(process)?.stamp;
  if (sameStamp(judged, stamp)) return `${act}: the stamp ${stamp.inode ? 'and the inode number are' : 'is'} the same`;
  const changed = judged && sameStamp({ ...judged, inode: stamp.inode }, stamp) ? 'inode number' : 'stamp';
  const refusal = process.quarantined ? 'so it must go back' : 'so it stays';
  return `${act}: the ${changed} has changed, ${rulesFor(process).unchanged(judged, stamp) ? 'but it goes on' : refusal}`;
}

function unlinkText(path: string, { ghost }: Result, { process, within }: Moment): string {
  if (!ghost?.file) return `unlinks ${path}, which is ${within('givingUp') ? 'not there' : 'already gone'}`;
  const entry = currentEntry(process);
  if (ghost.file.wanted && !entry?.reading)
    return `unlinks ${path}, which its writer ${ghost.file.open ? 'still has open' : 'has yet to rename'}`;
  if (!entry?.reading) return `unlinks ${path}`;
  const judged = bodyText(entry.reading, entry.name);
  if (entry.ghost?.inode === ghost.file.inode) return `unlinks ${path} (${judged})`;
  return `unlinks ${path}, which is now ${bodyText(ghost.file.body, entry.name)}; it judged ${judged}`;
}

function renameText(
  { path, to }: Extract<FileCall, { type: 'rename' }>,
  { error, ghost }: Result,
  { within }: Moment,
): string {
  if (!ghost?.file) return `cannot rename ${path}: it is gone`;
  if (error) return `cannot put ${to} back: the name is taken`;
  if (within('quarantining')) return `moves ${path} (${bodyText(ghost.file.body, path)}) into quarantine`;
  if (within('restoring')) return `puts ${to} back`;
  return `renames its scratch file to ${to}, which is now ${bodyText(ghost.file.body, to)}`;
}

function headerText(path: string, result: Result): string {
  if (!result.body) return bodyText(readingOf(result));
  return result.body.cutoff ? bodyText(headerOf(result.body), path) : 'it does not parse';
}

function callText(call: SystemCall, result: Result, moment: Moment): string {
  const { disk } = moment.directory;
  const handle = disk.handles.find(({ owner }) => owner === call.by);
  switch (call.type) {
    case 'create':
      return `${disk.links.some(({ name }) => name === call.path) ? 'truncates' : 'creates'} ${call.path}`;
    case 'write':
      return `writes the ${handle?.offset ? 'second' : 'first'} half of ${bodyText(call.part.body, ownFile(moment.process) ?? '')}`;
    case 'fsync':
      return 'syncs its scratch file';
    case 'rename':
      return renameText(call, result, moment);
    case 'list': {
      if (!result.names) return 'lists the directory, which does not exist';
      const [what, wanted] = moment.within('collectScratch')
        ? ['scratch files', isScratch]
        : ['snapshots', isCandidate];
      return `lists ${what}${moment.within('relisting') ? ' again' : ''}: ${result.names.filter(wanted).join(', ') || 'none'}`;
    }
    case 'stat':
      return statText(call.path, result, moment);
    case 'read':
      if (moment.within('headers')) return `reads the header of ${call.path}: ${headerText(call.path, result)}`;
      return `reads ${call.path}${moment.within('rereading') ? ' again' : ''}: ${bodyText(readingOf(result), call.path)}`;
    case 'unlink':
      return unlinkText(call.path, result, moment);
    default:
      return `${call.type}s the directory`;
  }
}

function verdictsText(record: StepRecord): string | undefined {
  const entries = verdictsIn(record);
  return entries && `Verdicts: ${entries.map(({ name, verdict }) => `${name} ${verdict}`).join(', ')}`;
}

function outcomeText({ adopted, refused }: BootResult): string {
  if (adopted) return `It adopts ${adopted.name}`;
  return refused ? `The guard refuses ${refused}, so it replays in full` : 'It replays in full';
}

function failureText(attempt: FileCall): string {
  return `gets an I/O error from ${attempt.type}${'path' in attempt ? ` on ${attempt.path}` : ''}`;
}

function introduce({ self, job, run, started }: ProcessContext): string {
  if (started) return self.id;
  const facts = [
    `${self.role}${job?.actor ? ` for ${job.actor}` : ''}`,
    ...(self.build.schema === FIRST_SCHEMA ? [] : [`schema ${self.build.schema}`]),
    ...(run === 1 ? [] : [`run ${run}`]),
  ];
  return `${self.id} (${facts.join(', ')})`;
}

export function describeProcessStep(record: StepRecord): string {
  const { step, calls, before, after } = record;
  const { context, value } = before.actor(step.actor);
  const process = context as ProcessContext;
  if (step.do === 'crash') return `${step.actor} crashes`;
  const event = calls[0].event as SystemCall | Extract<DirectoryEvent, { type: 'fail' }>;
  const result = asSeenBy(process, calls[0].reply?.result);
  const moment: Moment = {
    process,
    directory: before.actor(process.self.directory).context as DirectoryContext,
    within: (part) => pathOf(value).includes(part),
  };
  const { outcome } = after.actor(step.actor).context as ProcessContext;
  const act = event.type === 'fail' ? failureText(event.attempt) : callText(event, result, moment);
  const sequel = outcome && !(process.started && process.outcome) ? outcomeText(outcome) : verdictsText(record);
  return `${introduce(process)} ${act}${sequel ? `. ${sequel}` : ''}`;
}

export function describeDirectoryStep({ event }: StepRecord): string | undefined {
  const happened = event as DirectoryEvent;
  switch (happened.type) {
    case 'tick':
      return 'The clock ticks';
    case 'day':
      return 'A day passes';
    case 'clock-jump':
      return `The clock jumps ${Math.abs(happened.hours)} hours ${happened.hours > 0 ? 'forward' : 'back'}`;
    case 'corrupt':
      return `${happened.file} rots on the disk, and keeps its stamp`;
    case 'power-loss':
      return `The power fails: running processes end, and unsynced changes to names are ${happened.names}`;
    default:
      return undefined;
  }
}
