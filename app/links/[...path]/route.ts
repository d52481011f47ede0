import { errorResponse } from '@/app/v1/_api/error-response';
import { followLink } from '@/lib/services/emails/follow-link';

export async function GET(request: Request): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  try {
    const found = await followLink(pathname.slice('/links/'.length), searchParams);
    if ('json' in found)
      return Response.json(found.json, {
        headers: { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' },
      });
    return new Response(found.body, { headers: found.headers });
  } catch (error) {
    return errorResponse(error);
  }
}
