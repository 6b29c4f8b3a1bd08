// The file behind --resume. A search is decided by its tasks' answers alone, so it resumes by being made again with them.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { CheckOptions } from '../../check/check.ts';
import type { Executor, Task, TaskAnswer, TaskControl } from '../../check/executor.ts';
import { lastingPartOf, type PartAnswer } from '../../check/parts/task.ts';
import { canonicalJson, sameJson } from '../../kernel/json.ts';
import type { Configuration } from '../../model/configure.ts';
import { WeftError } from '../../model/errors.ts';
import { parseJson } from '../../trace/json.ts';
import { readText, writeText } from '../files.ts';
import type { Fingerprint } from '../fingerprint/fingerprint.ts';
import { digestOf } from '../fingerprint/inputs.ts';
import { unobserved } from '../fingerprint/observe.ts';

const FORMAT = 'weft-resume-2';
const MAX_BYTES = 2 ** 28;

const fields = z.record(z.string(), z.unknown());
const journalFile = z.object({
  format: z.literal(FORMAT),
  question: fields,
  inputs: z.record(z.string(), z.string()),
  /** By the digest of their tasks. */
  answers: z.record(z.string(), fields),
  /** The digest of all the rest. */
  seal: z.string(),
});

/** Of the value as a file gives it back. */
const sealOf = (value: object): string => digestOf(canonicalJson(JSON.parse(JSON.stringify(value))));

/** The first that differs is named, so the likelier causes come first. */
const DIFFERENCES = {
  model: 'another model',
  params: 'other parameters',
  judged: 'other properties',
  reduction: 'another --reduction',
  parts: 'another --parts',
};

function read(file: string, question: Record<string, unknown>, fingerprint: Fingerprint): Record<string, object> {
  const refusal = (cause: string): WeftError =>
    new WeftError(`${file}: ${cause}. Name another file, or remove this one to start again.`, { code: 'other-inputs' });
  const text = unobserved(() => (existsSync(file) ? readText(file, { maxBytes: MAX_BYTES }) : ''));
  if (text.trim() === '') return {};
  const { data } = journalFile.safeParse(parseJson(text, file));
  if (!data) throw new WeftError(`${file}: This is no file that --resume has written, in this build. Name another.`);
  const { seal, ...content } = data;
  if (seal !== sealOf(content)) throw refusal('This has changed since it was written');
  for (const [key, what] of Object.entries(DIFFERENCES)) {
    if (!sameJson(data.question[key], question[key])) throw refusal(`This records a search with ${what}`);
  }
  const difference = fingerprint.difference(data.inputs);
  if (difference) throw refusal(`This records a search with other code or data: ${difference}`);
  fingerprint.merge(data.inputs);
  return data.answers;
}

/** Refuses a file that is not of this search. The result looks its tasks up there, and adds the answers to the others. */
export function withJournal(
  executor: Executor,
  file: string,
  fingerprint: Fingerprint,
  { model, params, judged }: Configuration,
  { reduction = 'auto', parts = 1 }: CheckOptions,
): Executor {
  const question = { model: model.name, params, judged: judged.map(({ name }) => name), reduction, parts };
  fingerprint.requireComparable('--resume');
  const answers = read(file, question, fingerprint);
  const save = (): void => {
    const content = { format: FORMAT, question, inputs: fingerprint.inputs, answers };
    unobserved(() => writeText(file, `${JSON.stringify({ ...content, seal: sealOf(content) })}\n`));
  };
  // A file that cannot be written shows now, and not after the first part.
  if (Object.keys(answers).length === 0) save();
  return {
    ...executor,
    isResumable: true,
    async run<TTask extends Task>(task: TTask, control: TaskControl<TTask>) {
      const key = sealOf(task);
      if (answers[key]) return answers[key] as TaskAnswer<TTask>;
      const answer = await executor.run(task, control);
      const lasting = answer && lastingPartOf(answer as PartAnswer);
      if (lasting) {
        answers[key] = lasting;
        save();
      }
      return answer;
    },
  };
}
