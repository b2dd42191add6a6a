import { z } from 'zod';

// Stop zod compiling parsers with `new Function`, which the gateway's content security policy forbids.
z.config({ jitless: true });
