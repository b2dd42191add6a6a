import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { z } from 'zod';

const require = createRequire(import.meta.url);

/** The folder of package.json, whether this runs from source, from dist/ or from an installed package. */
export const packageRoot = dirname(require.resolve('#package'));

export const packageVersion = z.object({ version: z.string() }).parse(require('#package')).version;
