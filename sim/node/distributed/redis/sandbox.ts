import { z } from 'zod';
import { WeftError } from '../../../model/errors.ts';
import type { AnyModel } from '../../../model/model.ts';
import type { Outcome } from '../../../random/tally.ts';
import { builtInModels, loadModel } from '../../models.ts';
import { startWatchdog } from '../../watchdog.ts';
import { perform } from '../task.ts';
import { contentHash } from './hash.ts';
import { jobData } from './protocol.ts';

startWatchdog();

// A module is imported once, so its hash is taken once too, although its file may change later.
const loaded = new Map<string, { model: AnyModel; hash: string }>();

/** Runs in a process of its own: a busy loop in the worker itself would keep it from renewing its locks. */
export default async function serve(job: { data: unknown }): Promise<Outcome[]> {
  const parsed = jobData.safeParse(job.data);
  if (!parsed.success) throw new WeftError(`This is no job of this version of Weft. ${z.prettifyError(parsed.error)}`);
  const { model: name, builtIn, hash, task } = parsed.data;
  const path = builtIn ? builtInModels().get(name) : process.env.WEFT_WORKER_MODEL;
  if (!path) throw new WeftError(`It has no model named "${name}".`);
  const own = loaded.get(path) ?? { hash: contentHash(path), model: (await loadModel(path)).model };
  loaded.set(path, own);
  if (own.hash !== hash) {
    throw new WeftError(
      `Its copy of model ${name}, or of Weft, differs: the hash is ${own.hash.slice(0, 12)} there and ${hash.slice(0, 12)} here. ` +
        'Give every worker the same files, and restart it.',
    );
  }
  return perform(own.model, task);
}
