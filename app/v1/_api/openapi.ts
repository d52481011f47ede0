import { OpenAPIGenerator } from '@orpc/openapi';
import { ZodToJsonSchemaConverter } from '@orpc/zod/zod4';
import { contract } from '@/lib/contracts';
import { errorBody } from '@/lib/contracts/errors';
import { config } from '@/lib/infra/config';
import manifest from '@/package.json' with { type: 'json' };

const REFUSAL = {
  description: 'The request was refused. `details` names the fields at fault.',
  content: { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } },
};

export async function openApiDocument() {
  const document = await new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] }).generate(
    contract,
    {
      info: {
        title: 'Mailslot',
        version: manifest.version,
        description: 'Each operation states the role that it needs in `x-role`.',
      },
      servers: [{ url: `${config().url}/v1` }],
      security: [{ apiKey: [] }],
      components: { securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } } },
      commonSchemas: { Error: { schema: errorBody } },
    },
  );
  for (const path of Object.values(document.paths ?? {})) {
    for (const operation of [path?.get, path?.post, path?.patch, path?.delete]) {
      if (operation?.responses) operation.responses['4XX'] = REFUSAL;
    }
  }
  return document;
}
