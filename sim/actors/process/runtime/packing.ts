import { DevalueError, parse, stringify } from 'devalue';

/** A value that leaves a process, as text: nothing in it is shared with the process, and its keys keep their order. */
export type Packed = string;

const BUILT_IN = [Array, Map, Set, Date, RegExp, ArrayBuffer, URL, URLSearchParams];

function isInstance(value: unknown): value is object {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return false;
  return (
    ![null, Object.prototype].includes(Object.getPrototypeOf(value)) && !BUILT_IN.some((is) => value instanceof is)
  );
}

const isBuffer = (value: unknown): value is Uint8Array => value instanceof Uint8Array && 'readUInt8' in value;

/** As between real processes, an instance arrives as its fields, and a function does not arrive. */
export function pack(value: unknown): Packed {
  return stringify(value, {
    Nothing: (part) => typeof part === 'function' || typeof part === 'symbol',
    Buffer: (part) => isBuffer(part) && [...part],
    Fields: (part) =>
      isInstance(part) && { ...(part instanceof Error && { name: part.name, message: part.message }), ...part },
  });
}

export function unpack(packed: Packed, toBuffer = (bytes: number[]): Uint8Array => Uint8Array.from(bytes)): unknown {
  return parse(packed, { Nothing: () => undefined, Buffer: toBuffer, Fields: (fields) => fields });
}

/** For a value that the running process hands out. One that cannot be copied is a gap in Weft, and not its fault. */
export function packOwn(value: unknown, loop: { refuse(deed: string): never }): Packed {
  try {
    return pack(value);
  } catch (error) {
    if (!(error instanceof DevalueError)) throw error;
    return loop.refuse(`hands out a value that Weft cannot copy: ${error.message}`);
  }
}
