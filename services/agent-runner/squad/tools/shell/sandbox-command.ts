/**
 * Builds the sandbox's command line. The mission's files enter and leave as tar streams, and meanwhile lie in a tmpfs
 * of a fixed size. So nothing on the host is writable, and no link is ever followed on the host.
 */
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { MAX_MISSION_BYTES, MISSION_FOLDER } from '#contracts';

/** The size limit of each writable folder in the sandbox. */
export const MAX_DISK_BYTES = 2 * MAX_MISSION_BYTES;
export const MAX_MEMORY_BYTES = 1024 * 1024 * 1024;
const MAX_PROCESSES = 128;
const MAX_OPEN_FILES = 256;

const SYSTEM_PATHS = [
  ...['bin', 'sbin', 'lib', 'lib32', 'lib64'].flatMap((name) => [`/${name}`, `/usr/${name}`]),
  ...['/usr/libexec', '/usr/share', '/usr/include', '/usr/local/bin', '/usr/local/lib'],
  ...['/etc/alternatives', '/etc/ld.so.cache'],
];

const ISOLATION = [
  ...['--unshare-all', '--unshare-user', '--disable-userns', '--cap-drop', 'ALL'],
  ...['--die-with-parent', '--new-session', '--as-pid-1', '--hostname', 'sandbox'],
  ...['--clearenv', '--setenv', 'PATH', '/usr/local/bin:/usr/bin:/bin', '--setenv', 'LANG', 'C.UTF-8'],
];

/**
 * The script that unpacks the files, runs the command, kills what it left running, and packs the files again. It is
 * process 1, which the command cannot signal. $1 is the command, and $2 a timeout in seconds that applies even if the
 * runner is frozen. Output goes through `cat`, because `> /dev/stderr` fails on Node's socket pipes.
 */
const SCRIPT = `
[[ $$ == 1 ]] || exit
echo 1000 > /proc/self/oom_score_adj
ulimit -c 0 -u ${MAX_PROCESSES} -n ${MAX_OPEN_FILES} -f ${MAX_DISK_BYTES / 1024} -d ${MAX_MEMORY_BYTES / 1024} || exit
tar --extract --file - --touch --no-same-owner || exit
exec 4> >(exec cat 3>&-)
relay=$!
{ timeout --signal KILL "$2" bash -c -- "$1" < /dev/null >&4 2>&4 3>&- 4>&-; } 2> /dev/null
status=$?
exec 4>&-
{
  kill -STOP -1
  for path in /proc/[0-9]*; do
    [[ $path == /proc/1 || $path == /proc/$relay ]] || kill -KILL "\${path#/proc/}"
  done
  kill -CONT "$relay"
  wait "$relay"
} 2> /dev/null
chmod -R u+rwX ${MISSION_FOLDER}
tar --create --file - --format gnu --hard-dereference . >&3 || exit
echo "$status" >&2
`;

/** The bwrap arguments that lay out the file system. A `hidden` folder inside a system folder is masked by a tmpfs. */
export function mountsHiding(hidden: readonly string[]): string[] {
  const shown = SYSTEM_PATHS.flatMap((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats ? { path, link: stats.isSymbolicLink() ? readlinkSync(path) : null } : [];
  });
  const folders = [...new Set(hidden.flatMap(realPathOf))];
  const covered = folders
    .filter((folder) => shown.some(({ path }) => `${folder}/`.startsWith(`${path}/`)))
    .filter((folder, _, all) => !all.some((outer) => folder.startsWith(`${outer}/`)));
  return [
    ...shown.flatMap(({ path, link }) => (link ? ['--symlink', link, path] : ['--ro-bind', path, path])),
    ...covered.flatMap((folder) => ['--tmpfs', folder, '--remount-ro', folder]),
    ...['--proc', '/proc', '--dev', '/dev'],
    ...[MISSION_FOLDER, '/tmp', '/dev/shm'].flatMap((path) => [
      '--size',
      `${MAX_DISK_BYTES}`,
      '--tmpfs',
      path,
    ]),
    ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', MISSION_FOLDER],
  ];
}

/**
 * The bwrap arguments that run `command`. The sandbox reads the files as a tar on stdin, prints the command's output,
 * writes the files as a tar to fd 3, and ends stderr with the exit code.
 */
export function sandboxArguments(mounts: readonly string[], command: string, maxSeconds: number): string[] {
  return [...ISOLATION, ...mounts, '--', 'bash', '--norc', '-c', SCRIPT, 'sandbox', command, `${maxSeconds}`];
}

function realPathOf(path: string): string[] {
  try {
    return [realpathSync(path)];
  } catch {
    return [];
  }
}
