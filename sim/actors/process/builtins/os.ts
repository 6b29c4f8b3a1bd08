import { HOME, TMPDIR } from '../../../devices/disk/volume.ts';
import type { Exports } from '../runtime/bundle.ts';

const MEMORY = 2 ** 33;
const constant =
  <TValue>(value: TValue) =>
  (): TValue =>
    value;

export const os = (): Exports => ({
  EOL: '\n',
  tmpdir: constant(TMPDIR),
  homedir: constant(HOME),
  hostname: constant('localhost'),
  platform: constant('linux'),
  type: constant('Linux'),
  release: constant('6.1.0'),
  arch: constant('x64'),
  endianness: constant('LE'),
  totalmem: constant(MEMORY),
  freemem: constant(MEMORY),
  availableParallelism: constant(1),
  cpus: () => [{ model: 'simulated', speed: 1000 }],
  userInfo: () => ({ username: 'root', uid: 0, gid: 0, homedir: HOME, shell: null }),
});
