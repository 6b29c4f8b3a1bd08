import type { Stat } from '../../../../devices/disk/calls.ts';
import { CONSTANTS } from './constants.ts';

const BLOCK = 4096;

/** Node's `Stats` and `Dirent`, made anew for each instance, as a program may patch them. */
export function entryClasses() {
  class Kind {
    readonly #directory: boolean;

    constructor(directory: boolean) {
      this.#directory = directory;
    }

    isDirectory(): boolean {
      return this.#directory;
    }

    isFile(): boolean {
      return !this.#directory;
    }
  }
  for (const other of ['SymbolicLink', 'BlockDevice', 'CharacterDevice', 'FIFO', 'Socket']) {
    Object.defineProperty(Kind.prototype, `is${other}`, { value: () => false, writable: true });
  }

  class Stats extends Kind {
    constructor({ kind, ino, size, mode, nlink, mtime, ctime, birthtime }: Stat, bigint = false) {
      const directory = kind === 'directory';
      super(directory);
      const type = directory ? CONSTANTS.S_IFDIR : CONSTANTS.S_IFREG;
      const blocks = Math.ceil(size / BLOCK) * 8;
      const numbers = { dev: 1, mode: type | mode, nlink, uid: 0, gid: 0, rdev: 0, blksize: BLOCK, ino, size, blocks };
      for (const [name, value] of Object.entries(numbers))
        Object.assign(this, { [name]: bigint ? BigInt(value) : value });
      for (const [time, ms] of Object.entries({ atime: mtime, mtime, ctime, birthtime })) {
        const whole = BigInt(Math.floor(ms));
        const fields = bigint ? { [`${time}Ms`]: whole, [`${time}Ns`]: whole * 1_000_000n } : { [`${time}Ms`]: ms };
        Object.assign(this, fields, { [time]: new Date(Math.round(ms)) });
      }
    }
  }

  class Dirent extends Kind {
    readonly name: string | Uint8Array;
    readonly parentPath: string;
    readonly path: string;

    constructor(name: string | Uint8Array, directory: boolean, parentPath: string) {
      super(directory);
      this.name = name;
      this.parentPath = parentPath;
      this.path = parentPath;
    }
  }

  return { Stats: Stats as new (stat: Stat, bigint?: boolean) => object, Dirent: Dirent as EntryClass };
}

type EntryClass = new (name: string | Uint8Array, directory: boolean, parentPath: string) => object;
