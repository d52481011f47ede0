import { ApiError } from '@/lib/contracts/errors';
import { isWorkerRunning } from '@/lib/services/workers/worker-presence';

const unavailable = (field: string, message: string) => new ApiError('unavailable', message, [{ field, message }]);

export async function checkHealth() {
  const running = await isWorkerRunning().catch(() => {
    throw unavailable('database', 'The database does not answer.');
  });
  if (!running) throw unavailable('worker', 'No worker is accepting mail.');
  return { status: 'ok' as const };
}
