// Next runs this in the browser before any page's code.
import { config } from 'zod/v4/core';

// Zod would otherwise try eval, which the Content-Security-Policy stops and reports.
config({ jitless: true });
