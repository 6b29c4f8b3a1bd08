import type { RunSummary } from '../../../explore/random/tally.ts';
import type { AnyModel } from '../../../model/model.ts';
import { loadModel } from '../../models.ts';
import { startWatchdog } from '../../watchdog.ts';
import { contentHash } from '../hash.ts';
import { perform } from '../task.ts';
import { jobData } from './protocol.ts';
import { parsed, pathOf, refuseOtherCode } from './vetting.ts';

startWatchdog();

// A module is imported once, so its hash is taken once too, although its file may change later.
const loaded = new Map<string, { model: AnyModel; hash: string }>();

/** Runs in a process of its own: a busy loop in the worker itself would keep it from renewing its locks. */
export default async function serve(job: { data: unknown }): Promise<RunSummary[]> {
  const data = parsed(jobData, job.data);
  const path = pathOf(data, process.env.WEFT_WORKER_MODEL);
  const own = loaded.get(path) ?? { hash: contentHash(path), model: (await loadModel(path)).model };
  loaded.set(path, own);
  refuseOtherCode(data, own.hash);
  return perform(own.model, data.task);
}
