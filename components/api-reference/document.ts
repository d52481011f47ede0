import { ApiError } from '@/lib/contracts/errors';

/** The part of JSON Schema that our OpenAPI document uses. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  maximum?: number;
}

export type Content = Record<string, { schema?: Schema }>;

interface OperationObject {
  operationId: string;
  summary: string;
  description?: string;
  tags?: string[];
  'x-role': string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}
export type Operation = OperationObject & { method: string; path: string };

interface OpenApiDocument {
  info: { version: string };
  servers: { url: string }[];
  paths: Record<string, Record<string, OperationObject>>;
  components?: { schemas?: Record<string, Schema> };
}

export const DOCUMENT_PATH = '/v1/openapi.json';

export async function loadReference() {
  const response = await fetch(DOCUMENT_PATH);
  if (!response.ok) throw new ApiError('unavailable', `The OpenAPI document answered HTTP ${response.status}.`);
  const { info, servers, paths, components }: OpenApiDocument = await response.json();
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  );
  return { version: info.version, baseUrl: servers[0]?.url ?? '/v1', operations, error: components?.schemas?.Error };
}
export type Reference = Awaited<ReturnType<typeof loadReference>>;

const choicesOf = (schema: Schema) => schema.anyOf ?? schema.oneOf;

/** "string or null", "list of object", `"pending" | "failed"`. */
export function typeName(schema: Schema): string {
  const choices = choicesOf(schema);
  if (choices) return [...new Set(choices.map(typeName))].join(' | ');
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.type === 'array') return `list of ${typeName(schema.items ?? {})}`;
  return schema.format?.startsWith('date') ? schema.format : [schema.type ?? 'any'].flat().join(' | ');
}

/** The objects that a value can be or can list: none for a plain value, several for a union. */
export function shapesOf(schema: Schema): Schema[] {
  if (schema.properties) return [schema];
  return schema.items ? shapesOf(schema.items) : (choicesOf(schema) ?? []).flatMap(shapesOf);
}

/** The least that a request must hold, with each text named after its field. */
function exampleOf(schema: Schema, name: string): unknown {
  const [choice] = choicesOf(schema) ?? [];
  if (choice) return exampleOf(choice, name);
  if ('const' in schema || schema.enum) return schema.const ?? schema.enum?.[0];
  if (schema.items) return [exampleOf(schema.items, name)];
  if (schema.type === 'object')
    return Object.fromEntries(
      (schema.required ?? []).map((key) => [key, exampleOf(schema.properties?.[key] ?? {}, key)]),
    );
  if (schema.type === 'integer' || schema.type === 'number') return 1;
  return schema.type === 'boolean' || `<${name}>`;
}

export function curlExample(operation: Operation, baseUrl: string) {
  const { method, path, parameters = [], requestBody } = operation;
  const query = parameters.filter((one) => one.in === 'query' && one.required).map(({ name }) => `${name}=<${name}>`);
  const url = [baseUrl + path.replace(/\{(\w+)\}/g, '<$1>'), query.join('&')].filter(Boolean).join('?');
  const lines = [`curl ${method === 'GET' ? '' : `-X ${method} `}'${url}'`];
  if (operation['x-role'] !== 'public') lines.push('-H "Authorization: Bearer $MAILSLOT_KEY"');
  const content = requestBody?.content ?? {};
  const json = content['application/json']?.schema;
  if ('message/rfc822' in content) lines.push("-H 'Content-Type: message/rfc822'", '--data-binary @message.eml');
  else if (json) lines.push("-H 'Content-Type: application/json'", `-d '${JSON.stringify(exampleOf(json, 'body'))}'`);
  return lines.join(' \\\n  ');
}
