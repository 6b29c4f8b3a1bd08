import { type Read, read } from './document/read.ts';
import { memo } from './memo.ts';
import type { ReplicaContext } from './protocol/context.ts';
import { current } from './protocol/durable.ts';

const cachedRead = memo(read);

/** What the replica shows its user. */
export const subjectRead = ({ durable }: ReplicaContext): Read => cachedRead(current(durable).document);

/** What it would show had it never compacted. */
export const twinRead = ({ ghost }: ReplicaContext): Read => cachedRead(ghost.twin);
