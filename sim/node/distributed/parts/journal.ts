// The file behind --resume. A search is decided by its tasks' answers alone, so it resumes by being made again with them.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { CheckOptions } from '../../../check/check.ts';
import type { Crew } from '../../../check/parts/crew.ts';
import { isFinal, type PartAnswer } from '../../../check/parts/task.ts';
import { sameJson, textOf } from '../../../kernel/json.ts';
import type { Configuration } from '../../../model/configure.ts';
import { WeftError } from '../../../model/errors.ts';
import { parseJson } from '../../../trace/json.ts';
import { readText, writeText } from '../../files.ts';
import { fingerprintOf } from '../fingerprint.ts';

const FORMAT = 'weft-resume-1';
const MAX_BYTES = 2 ** 28;
const REMEDY = 'Name another file, or remove this one to start again.';

const fields = z.record(z.string(), z.unknown());
const journalFile = z.object({
  format: z.literal(FORMAT),
  question: fields,
  answers: z.array(z.object({ task: z.string(), seal: z.string(), answer: fields })),
});

type SealedAnswer = { task: string; seal: string; answer: object };

/** Of the value as a file gives it back. */
const digestOf = (value: object): string =>
  createHash('sha256')
    .update(textOf(JSON.parse(JSON.stringify(value))))
    .digest('hex')
    .slice(0, 32);

/** The first that differs is named, so the likelier causes come first. */
const DIFFERENCES = {
  model: 'another model',
  params: 'other parameters',
  judged: 'other properties',
  reduction: 'another --reduction',
  parts: 'another --parts',
  code: 'other code: the model, a package that it imports, or Weft has changed since',
  data: 'other data: the model has read something else from a file or the environment, or makes values up',
};

type Question = Record<keyof typeof DIFFERENCES, unknown>;

const sealOf = (question: Question, task: string, answer: object): string => digestOf([question, task, answer]);

function read(file: string, question: Question): SealedAnswer[] {
  const text = existsSync(file) ? readText(file, { maxBytes: MAX_BYTES }) : '';
  if (text.trim() === '') return [];
  const { data } = journalFile.safeParse(parseJson(text, file));
  if (!data) throw new WeftError(`${file}: This is no file that --resume has written. Name another.`);
  for (const [key, what] of Object.entries(DIFFERENCES)) {
    if (sameJson(data.question[key], question[key as keyof Question])) continue;
    throw new WeftError(`${file}: This records a search with ${what}. ${REMEDY}`);
  }
  const altered = data.answers.findIndex(({ task, seal, answer }) => seal !== sealOf(question, task, answer));
  if (altered >= 0) throw new WeftError(`${file}: Answer ${altered + 1} has changed since it was written. ${REMEDY}`);
  return data.answers;
}

/** Refuses a file that is not of this search. Returns what makes a crew look its tasks up there, and add the others. */
export function openJournal(
  file: string,
  modelPath: string,
  configuration: Configuration,
  { reduction = 'auto', parts = 1 }: CheckOptions,
): (crew: Crew) => Crew {
  const { model, params, judged } = configuration;
  const fingerprint = fingerprintOf(modelPath, configuration);
  const question = {
    model: model.name,
    params,
    judged: judged.map(({ name }) => name),
    reduction,
    parts,
    ...fingerprint,
  };
  const entries = new Map(read(file, question).map((entry) => [entry.task, entry]));
  const save = (): void => {
    const answers = [...entries.values()].map((entry) => JSON.stringify(entry)).join(',\n');
    writeText(file, `{"format":"${FORMAT}",\n"question":${JSON.stringify(question)},\n"answers":[\n${answers}\n]}\n`);
  };
  // A file that cannot be written shows now, and not after the first part.
  if (entries.size === 0) save();
  return (crew) => ({
    isRemote: crew.isRemote,
    memoryBytes: crew.memoryBytes,
    async search(task, order) {
      const key = digestOf(task);
      const known = entries.get(key);
      if (known) return known.answer as PartAnswer;
      const answer = await crew.search(task, order);
      if (!answer || !isFinal(answer)) return answer;
      entries.set(key, { task: key, seal: sealOf(question, key, answer), answer });
      save();
      return answer;
    },
  });
}
