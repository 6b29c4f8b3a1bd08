import { configure } from '../model/configure.ts';
import { isWeftError, type ModelError } from '../model/errors.ts';
import type { AnyModel, Params } from '../model/model.ts';
import { numbered } from '../model/printable.ts';
import type { Step } from '../model/scenario.ts';
import { recordTrace } from './record.ts';
import { spellStep } from './words/sentences.ts';

function sentencesOf(model: AnyModel, params: Params | undefined, steps: readonly Step[]): string[] {
  try {
    const { frames } = recordTrace({ ...configure(model, { params }), judged: [] }, steps);
    return frames.slice(1).map(({ sentence }) => sentence);
  } catch {
    // The model is known to be broken, and its wording may be what is. The steps are then shown as data.
    return [];
  }
}

/** Runs `work`. If the model throws in it, the steps that reach the place are added to the message. */
export async function showingSteps<TResult>(
  model: AnyModel,
  params: Params | undefined,
  work: () => Promise<TResult>,
): Promise<TResult> {
  try {
    return await work();
  } catch (error) {
    const steps = isWeftError(error) ? (error as ModelError).steps : undefined;
    if (!steps?.length) throw error;
    const sentences = sentencesOf(model, params, steps.slice(0, -1));
    const lines = numbered(steps.map((step, at) => sentences[at] ?? spellStep(step)));
    (error as Error).message += `\n\nThese steps reach it:\n${lines.join('\n')}  <- fails here`;
    throw error;
  }
}
