import { FLAGS } from '../../../../devices/disk/flags.ts';

export const CONSTANTS = {
  ...FLAGS,
  F_OK: 0,
  X_OK: 1,
  W_OK: 2,
  R_OK: 4,
  COPYFILE_EXCL: 1,
  COPYFILE_FICLONE: 2,
  COPYFILE_FICLONE_FORCE: 4,
  S_IFCHR: 0o020000,
  S_IFMT: 0o170000,
  S_IFDIR: 0o040000,
  S_IFREG: 0o100000,
  S_IFLNK: 0o120000,
  // macOS has it, and graceful-fs takes its presence for a sign of lchmod.
  O_SYMLINK: undefined,
} as const;
