import { runService } from '#kit';
import { squadCoordinator } from './app.ts';

await runService(squadCoordinator);
