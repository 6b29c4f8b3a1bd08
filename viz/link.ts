import { deflateSync, Inflate, strToU8 } from 'fflate';
import { fromUint8Array, toUint8Array } from 'js-base64';
import type { Scenario } from '../sim/viewer.ts';
import { isWeftError, LIMITS, parseScenario, WeftError } from '../sim/viewer.ts';

const LINK_VERSION = 1;
/** In characters. Every current browser keeps an address of this length whole. */
export const MAX_LINK_LENGTH = 64_000;
/** The address of a scenario that no link can hold. */
export const TOO_LONG = '#too-long-for-a-link';
const CHUNK_BYTES = 1024;
const DAMAGED = 'This link is damaged or cut short. Ask for it again, or for the scenario file.';

export interface Linked {
  readonly scenario: Scenario;
  readonly step?: number;
}

/** The part of a link that stays the same from step to step. Undefined if the scenario is too large for a link. */
export function packScenario(scenario: Scenario): string | undefined {
  const packed = fromUint8Array(deflateSync(strToU8(JSON.stringify(scenario))), true);
  return packed.length + 64 > MAX_LINK_LENGTH ? undefined : packed;
}

export function toFragment(packed: string, step: number): string {
  return `#v=${LINK_VERSION}&step=${step}&scenario=${packed}`;
}

export function isLink(fragment: string): boolean {
  return /^#?v=|[#&]scenario=/.test(fragment);
}

/** A little at a time, so that a link which unpacks to gigabytes is refused early. */
function unpack(packed: string): string {
  const bytes = toUint8Array(packed);
  const decoder = new TextDecoder();
  let text = '';
  const inflater = new Inflate((chunk, final) => {
    text += decoder.decode(chunk, { stream: !final });
  });
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    inflater.push(bytes.subarray(start, start + CHUNK_BYTES), start + CHUNK_BYTES >= bytes.length);
    if (text.length > LIMITS.fileBytes) {
      throw new WeftError(`This link unpacks to more than the limit of ${LIMITS.fileBytes / 2 ** 20} MB.`);
    }
  }
  return text;
}

export function fromFragment(fragment: string): Linked {
  if (fragment.length > MAX_LINK_LENGTH) {
    throw new WeftError(`This link is longer than the limit of ${MAX_LINK_LENGTH} characters.`);
  }
  const fields = new URLSearchParams(fragment.replace(/^#/, ''));
  const [version, step, packed] = [Number(fields.get('v')), fields.get('step'), fields.get('scenario')];
  if (version > LINK_VERSION) throw new WeftError('This link was made by a newer Weft: upgrade weft-testbed.');
  if (version !== LINK_VERSION || !packed || (step !== null && !/^\d+$/.test(step))) throw new WeftError(DAMAGED);
  try {
    return { scenario: parseScenario(unpack(packed), 'link'), step: step === null ? undefined : Number(step) };
  } catch (error) {
    throw isWeftError(error) ? error : new WeftError(DAMAGED);
  }
}
