/** What the `agora` command and the development tools may use of this service. */
export { playground } from './app.ts';
