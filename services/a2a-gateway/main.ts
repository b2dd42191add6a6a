import { runService } from '#kit';
import { a2aGateway } from './app.ts';

await runService(a2aGateway);
