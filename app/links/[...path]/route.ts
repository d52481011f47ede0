import { errorResponse } from '@/app/v1/_api/error-response';
import { withoutUnwantedBody } from '@/app/v1/_api/unwanted-body';
import { followLink } from '@/lib/services/emails/follow-link';

export async function GET(request: Request): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  try {
    const { body, headers } = await followLink(pathname.slice('/links/'.length), searchParams);
    return withoutUnwantedBody(request, new Response(body, { headers }));
  } catch (error) {
    return errorResponse(error);
  }
}
