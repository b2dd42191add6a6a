/** What the `agora` command and the development tools may use of this service. */
export { squadCoordinator } from './app.ts';
export { collectionsOf, databaseOf, INDEXES } from './store/collections.ts';
export { listFiles, readBytes } from './store/files.ts';
