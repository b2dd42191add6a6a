/** What the `agora` command and the development tools may use of this service. */
export { gateway } from './app.ts';
