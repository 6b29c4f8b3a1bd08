// The frames of WebSocket as bytes (RFC 6455, section 5.2), for a server that does its own framing on an upgraded socket.
// Packages such as crossws carry a copy of ws within them, which no stand-in can replace.
import type { Frame } from '../../../../devices/connections/packets.ts';
import type { Bytes } from '../../../../devices/device.ts';
import { unsupported } from '../../runtime/support.ts';

const OPCODES = { text: 1, binary: 2, close: 8, ping: 9, pong: 10 } as const;
const FINAL = 0x80;
const MASKED = 0x80;
/** In place of a length, these say that it follows in two bytes, or in eight. */
const [SHORT, LONG] = [126, 127];

const spelled = (number: number, size: number): Bytes =>
  String.fromCharCode(...Array.from({ length: size }, (_, at) => Math.floor(number / 256 ** (size - 1 - at)) % 256));

const numberIn = (bytes: Bytes): number => [...bytes].reduce((number, byte) => number * 256 + byte.charCodeAt(0), 0);

/** As a client sends it. Its mask is zero, which changes nothing. */
export function bytesOfFrame({ kind, data, code }: Frame): Bytes {
  const payload = code === undefined ? data : spelled(code, 2) + data;
  const { length } = payload;
  const [mark, size] = length < SHORT ? [length, 0] : length < 2 ** 16 ? [SHORT, 2] : [LONG, 8];
  return String.fromCharCode(FINAL | OPCODES[kind], MASKED | mark) + spelled(length, size) + spelled(0, 4) + payload;
}

/** The first frame that a server has written, and what follows it. Undefined until it is whole. */
export function firstFrameIn(bytes: Bytes): { frame: Frame; rest: Bytes } | undefined {
  if (bytes.length < 2) return undefined;
  const mark = bytes.charCodeAt(1);
  const kind = (Object.keys(OPCODES) as Frame['kind'][]).find((one) => (FINAL | OPCODES[one]) === bytes.charCodeAt(0));
  if (!kind || mark & MASKED)
    return unsupported('bytes that are no whole, plain frame to an upgraded socket', 'writes');
  const start = mark < SHORT ? 2 : mark === SHORT ? 4 : 10;
  const end = start + (mark < SHORT ? mark : numberIn(bytes.slice(2, start)));
  if (bytes.length < end) return undefined;
  const data = bytes.slice(start, end);
  const frame =
    kind === 'close' && data ? { kind, code: numberIn(data.slice(0, 2)), data: data.slice(2) } : { kind, data };
  return { frame, rest: bytes.slice(end) };
}
