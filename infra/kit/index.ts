export { packageRoot, packageVersion } from './package-root.ts';
