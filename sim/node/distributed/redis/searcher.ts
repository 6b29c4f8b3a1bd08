import { randomUUID } from 'node:crypto';
import type { Job } from 'bullmq';
import type { Redis } from 'ioredis';
import { isFinal, type PartAnswer, type PartTask } from '../../../check/parts/task.ts';
import { machineMB } from '../../../explore/search/space/limits.ts';
import type { Progress } from '../../../model/report.ts';
import { contentHash } from '../hash.ts';
import { threadCrew } from '../parts/threads.ts';
import { isServed } from './presence.ts';
import { type PartProgress, partData } from './protocol.ts';
import { parsed, pathOf, refuseOtherCode } from './vetting.ts';

const WATCH_MS = 300;
/** A thread that has had no part for so long gives its memory back. */
const IDLE_MS = 5000;

/** A thread for one client's search. A model's own variables never carry over to another's. */
interface Lane {
  readonly call: string;
  readonly crew: ReturnType<typeof threadCrew>;
  timer?: NodeJS.Timeout;
}

export interface Searcher {
  /** Null if nobody wants the part any more. */
  serve(job: Job): Promise<PartAnswer | null>;
  close(): Promise<void>;
}

/** Searches parts on threads, so that this one is free to renew its locks and to watch for clients that have gone. */
export function searcherFor(connection: Redis, ownPath: string | undefined): Searcher {
  const worker = randomUUID();
  const idle = new Set<Lane>();
  const retire = (lane: Lane): Promise<void> => {
    idle.delete(lane);
    clearTimeout(lane.timer);
    return lane.crew.close();
  };

  function laneFor(data: ReturnType<typeof partData.parse>): Lane {
    const { call, params, fingerprint } = data;
    const known = [...idle].find((lane) => lane.call === call);
    if (known) {
      idle.delete(known);
      clearTimeout(known.timer);
      return known;
    }
    const path = pathOf(data, ownPath);
    refuseOtherCode(data, contentHash(path));
    return { call, crew: threadCrew({ path, params, fingerprint, maxMemoryMB: Math.floor(machineMB() * 0.75) }, 1) };
  }

  async function serve(job: Job): Promise<PartAnswer | null> {
    const data = parsed(partData, job.data);
    if (!(await isServed(connection, data.call))) return null;
    const lane = laneFor(data);
    const abort = new AbortController();
    let progress: Progress | undefined;
    const watch = async (): Promise<void> => {
      if (connection.status !== 'ready') return;
      if (!(await isServed(connection, data.call))) abort.abort();
      if (progress?.phase === 'search') await job.updateProgress({ worker, progress } satisfies PartProgress);
    };
    const watching = setInterval(() => watch().catch(() => {}), WATCH_MS);
    const onProgress = (latest: Progress): void => {
      progress = latest;
    };
    try {
      const answer = await lane.crew.search(data.task as PartTask, { signal: abort.signal, onProgress });
      lane.timer = setTimeout(retire, IDLE_MS, lane);
      idle.add(lane);
      // A client that was only slow to show itself has not asked for a halt.
      const isMistaken = answer && !isFinal(answer) && abort.signal.aborted && (await isServed(connection, data.call));
      return isMistaken ? null : (answer ?? null);
    } catch (error) {
      await retire(lane);
      throw error;
    } finally {
      clearInterval(watching);
    }
  }

  return { serve, close: async () => void (await Promise.all([...idle].map(retire))) };
}
