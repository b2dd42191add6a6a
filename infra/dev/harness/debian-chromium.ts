/** Unpacks Debian's Chromium, with the libraries that this machine lacks. It needs no root and changes nothing on the system. */
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { privateApt } from '../../stack/install/debian.ts';
import { stepRunner } from '../../stack/install/installer.ts';
import { readSettings } from '../../stack/settings.ts';

const LAUNCHER = `#!/bin/sh
here=$(dirname "$0")
for folder in "$here"/lib/*-linux-gnu "$here"/usr/lib/*-linux-gnu "$here"/usr/lib/*-linux-gnu/pulseaudio; do
  LD_LIBRARY_PATH=$folder\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done
export LD_LIBRARY_PATH FONTCONFIG_FILE="$here/fonts.conf"
exec "$here/usr/lib/chromium/chromium" "$@"
`;

const FONTS = `<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`;

/** Chromium's path, unpacked into AGORA_TOOLS if needed. Null except on Debian: Ubuntu's package holds no browser. */
export async function provideDebianChromium(): Promise<string | null> {
  if (!existsSync('/etc/os-release') || !/^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8')))
    return null;
  const { tools } = readSettings(process.env);
  const program = join(tools, 'chromium', 'launch');
  if (existsSync(program)) return program;

  console.error(`Unpacking Debian's Chromium into ${tools}...`);
  await mkdir(tools, { recursive: true });
  const attempt = await mkdtemp(join(tools, 'chromium-'));
  try {
    await unpackInto(attempt);
    // Rename into place, so that the folder is never seen half made. Another test file may have installed it first.
    await rename(join(attempt, 'root'), join(tools, 'chromium')).catch((error: unknown) => {
      if (!existsSync(program)) throw error;
    });
    return program;
  } finally {
    await rm(attempt, { recursive: true, force: true });
  }
}

async function unpackInto(attempt: string): Promise<void> {
  const run = stepRunner(process.env, undefined);
  const [root, archives] = [join(attempt, 'root'), join(attempt, 'archives')];
  await mkdir(join(archives, 'partial'), { recursive: true });
  const apt = await privateApt(attempt, run, { 'Debug::NoLocking': 'true' });
  await apt(
    'install',
    '--download-only',
    '--reinstall',
    '--no-install-recommends',
    '--yes',
    'chromium',
    'chromium-common',
    'fonts-dejavu-core',
  );
  for (const name of await readdir(archives)) {
    if (name.endsWith('.deb')) await run('dpkg-deb', ['--extract', join(archives, name), root]);
  }
  await writeFile(join(root, 'fonts.conf'), FONTS);
  await writeFile(join(root, 'launch'), LAUNCHER, { mode: 0o755 });
}
