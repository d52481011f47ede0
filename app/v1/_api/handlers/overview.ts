import { api } from '@/app/v1/_api/implementer';
import { sendTestAlert } from '@/lib/services/alerts/send-alerts';
import { setAlertUrl } from '@/lib/services/alerts/set-alert-url';
import { listDomains } from '@/lib/services/domains/list-domains';
import { checkHealth } from '@/lib/services/installation/check-health';
import { describeInstallation } from '@/lib/services/installation/describe-installation';
import { renderMetrics } from '@/lib/services/metrics/render-metrics';
import { listRefusals } from '@/lib/services/refusals/list-refusals';
import { readStats } from '@/lib/services/stats/read-stats';

export const domains = { list: api.domains.list.handler(({ input }) => listDomains(input)) };

export const refusals = { list: api.refusals.list.handler(({ input }) => listRefusals(input)) };

export const system = {
  health: api.system.health.handler(checkHealth),
  stats: api.system.stats.handler(({ input }) => readStats(input)),
  metrics: api.system.metrics.handler(async () => ({
    headers: { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' },
    body: new Blob([await renderMetrics()]).stream(),
  })),
  settings: api.system.settings.handler(describeInstallation),
  updateSettings: api.system.updateSettings.handler(({ input, context }) =>
    setAlertUrl(input.alertUrl, context.actor).then(describeInstallation),
  ),
  testAlert: api.system.testAlert.handler(sendTestAlert),
};
