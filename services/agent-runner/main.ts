import { runService } from '#kit';
import { agentRunner } from './app.ts';

await runService(agentRunner);
