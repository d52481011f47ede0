import { randomInt } from 'node:crypto';
import { faultRun } from './support/fault-run';
import { FAULTS, type FaultName } from './support/faults';

const each = Object.keys(FAULTS) as FaultName[];

faultRun({
  seed: process.env.FAULT_SEED || String(randomInt(1e9)),
  redisAndS3: true,
  emailCount: 50_000,
  pauseMs: 100,
  // The longer ones outlast a webhook's lease and an email's reservation.
  faultMs: [4000, 18_000],
  rounds: [
    ...each.map((name) => ({ faults: [name] })),
    { faults: ['SIGKILL of a worker', 'SIGKILL of PostgreSQL', 'Redis stopped', 'receivers reset'], overlapping: true },
    { faults: ['disk full', 'S3 stopped', 'DNS silent', 'receivers hang'], overlapping: true },
  ],
});
