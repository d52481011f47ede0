import { LRUCache } from 'lru-cache';

/** Mail comes in bursts from one sender. Even with every DNS answer at hand, judging it again costs more than storing it. */
export function createVerdictCache<Verdict extends object>(): LRUCache<string, Verdict> {
  return new LRUCache({ max: 2_000, ttl: 10_000, ttlResolution: 100 });
}
