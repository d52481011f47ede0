import { sleep, startReceiver } from '@/tests/support';
import type { Handler } from '@/tests/support/receiver';
import { INBOXES, type Inbox } from './emails';
import type { Installation } from './installation';

export type Receivers = Awaited<ReturnType<typeof startReceivers>>;

/** What is kept of a webhook request. */
interface Arrival {
  at: number;
  eventId: string;
  attempt: number;
  signature: string;
  subject: string;
  attachmentSizes: number[];
  /** The first line of the body, where the webhook asks for bodies. */
  firstLine?: string;
  /** The receiver did not misbehave. */
  answered: boolean;
}

/** No fault lasts through all of these attempts, and no wait hides how soon work resumes. */
const PATIENT = { retrySchedule: [0, ...Array(99).fill(1)], timeoutSeconds: 5, maxInFlight: 50 };

/** A receiver, a webhook and a route for each inbox. Mail to `verified` cannot be routed without DNS. */
export async function startReceivers({ connect }: Installation) {
  const arrivals = new Map<string, Arrival[]>();
  const servers = await Promise.all(INBOXES.map(() => startReceiver()));
  const receivers = {
    /** While set, it answers in place of the 200. */
    misbehave: undefined as Handler | undefined,
    spoiledAnswers: 0,
    webhookIds: {} as Record<Inbox, string>,
    /** By inbox and email id. */
    arrivals,
    of: (inbox: Inbox, emailId: string) => arrivals.get(`${inbox} ${emailId}`) ?? [],
    stop: () => Promise.all(servers.map((server) => server.stop())),
  };

  for (const [index, inbox] of INBOXES.entries()) {
    const server = servers[index]!;
    server.handler = (request, response) => {
      server.requests.length = 0;
      const { at, headers, json } = request;
      const { email } = json.data;
      const arrival: Arrival = {
        at,
        eventId: json.event_id,
        attempt: Number(headers['x-mlnd-attempt']),
        signature: headers['x-mlnd-signature']!,
        subject: email.headers.subject,
        attachmentSizes: email.attachments.map((file: any) => file.size_bytes),
        firstLine: email.body.text?.split('\n', 1)[0].trim(),
        answered: !receivers.misbehave,
      };
      arrivals.set(`${inbox} ${email.id}`, [...receivers.of(inbox, email.id), arrival]);
      // The wait keeps some attempts in flight at every moment.
      if (!receivers.misbehave) return sleep(10, 200);
      receivers.spoiledAnswers++;
      return receivers.misbehave(request, response);
    };
    receivers.webhookIds[inbox] = await connect(
      `${inbox}@example.com`,
      { url: server.url, includeBody: inbox === 'bodies', ...PATIENT },
      inbox === 'verified' ? [{ field: 'spf', operator: 'equals', value: 'pass', negate: false }] : [],
    );
  }
  return receivers;
}
