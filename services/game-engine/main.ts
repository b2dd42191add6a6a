import { runService } from '#kit';
import { gameEngine } from './app.ts';

await runService(gameEngine);
