import '../styles/palette.css';
import '../styles/base.css';
import '../styles/shell.css';
import { onFileDrop } from '../files.ts';
import { onHostChange } from '../host.ts';
import { complain } from '../notice.ts';
import { Shell } from './shell.ts';
import { restoreTheme } from './theme.ts';

const shell = new Shell();

restoreTheme();
// Each page restores its own place.
history.scrollRestoration = 'manual';
addEventListener('popstate', () => shell.route());
addEventListener('keydown', (event) => shell.page?.onKey?.(event));
addEventListener('unhandledrejection', ({ reason }) => complain(reason));
onFileDrop((files, hasFolder) => shell.openFiles(files, hasFolder));
onHostChange(() => shell.onHostChange());

shell.drawHeader();
shell.start();
