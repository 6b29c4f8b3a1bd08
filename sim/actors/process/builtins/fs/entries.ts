import type { Kind, Stat } from '../../../../devices/disk/calls.ts';
import { PAGE, SECTOR } from '../../../../devices/disk/pages.ts';
import type { Realm } from '../../runtime/realm.ts';
import { CONSTANTS } from './constants.ts';

const TYPE_BITS = {
  file: CONSTANTS.S_IFREG,
  directory: CONSTANTS.S_IFDIR,
  link: CONSTANTS.S_IFLNK,
  device: CONSTANTS.S_IFCHR,
};

/** Each method, with the kind of which it is true. */
const QUESTIONS = {
  isFile: 'file',
  isDirectory: 'directory',
  isSymbolicLink: 'link',
  isCharacterDevice: 'device',
  isBlockDevice: undefined,
  isFIFO: undefined,
  isSocket: undefined,
};

export interface EntryClasses {
  readonly Stats: new (stat: Stat, bigint?: boolean) => object;
  readonly Dirent: new (name: string | Uint8Array, kind: Kind, parentPath: unknown) => object;
}

/** Node's `Stats` and `Dirent`, made anew for each instance, as a program may patch them. */
export function entryClasses({ port }: Realm): EntryClasses {
  class Entry {
    readonly #kind: Kind;

    constructor(kind: Kind) {
      this.#kind = kind;
    }

    static {
      for (const [name, kind] of Object.entries(QUESTIONS)) {
        const value = function (this: Entry): boolean {
          return this.#kind === kind;
        };
        Object.defineProperty(Entry.prototype, name, { value, writable: true, configurable: true });
      }
    }
  }

  /** Time is made to pass only for code that looks at it, so a look is reported. */
  function addTime(stats: object, name: string, first: unknown): void {
    let value = first;
    const get = (): unknown => {
      port.readFileTime();
      return value;
    };
    const set = (other: unknown): void => {
      value = other;
    };
    Object.defineProperty(stats, name, { get, set, enumerable: true, configurable: true });
  }

  class Stats extends Entry {
    constructor({ kind, dev, ino, size, mode, nlink, uid, gid, atime, mtime, ctime, birthtime }: Stat, bigint = false) {
      super(kind);
      const blocks = kind === 'link' ? 0 : Math.ceil(size / PAGE) * (PAGE / SECTOR);
      const numbers = { dev, mode: TYPE_BITS[kind] | mode, nlink, uid, gid, rdev: 0, blksize: PAGE, ino, size, blocks };
      for (const [name, value] of Object.entries(numbers))
        Object.assign(this, { [name]: bigint ? BigInt(value) : value });
      port.noteFileTimes();
      for (const [time, ms] of Object.entries({ atime, mtime, ctime, birthtime })) {
        addTime(this, `${time}Ms`, bigint ? BigInt(Math.floor(ms)) : ms);
        if (bigint) addTime(this, `${time}Ns`, BigInt(Math.round(ms * 1000)) * 1000n);
        addTime(this, time, new Date(bigint ? Math.floor(ms) : Math.round(ms)));
      }
    }
  }

  class Dirent extends Entry {
    readonly name: string | Uint8Array;
    readonly parentPath: unknown;
    readonly path: unknown;

    constructor(name: string | Uint8Array, kind: Kind, parentPath: unknown) {
      super(kind);
      this.name = name;
      this.parentPath = parentPath;
      this.path = parentPath;
    }
  }

  return { Stats, Dirent };
}
