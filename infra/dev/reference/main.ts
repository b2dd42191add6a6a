/** `npm run reference`: writes docs/reference from the schemas. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PAGES, REFERENCE_FOLDER } from './pages.ts';

await mkdir(REFERENCE_FOLDER, { recursive: true });
for (const [name, write] of Object.entries(PAGES)) {
  await writeFile(join(REFERENCE_FOLDER, name), await write());
  console.log(`Wrote docs/reference/${name}`);
}
