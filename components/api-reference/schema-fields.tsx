import type { ReactNode } from 'react';
import { shapesOf, typeName, type Schema } from './document';

/** The document marks code with backticks, and uses no other Markdown. */
export const Prose = ({ text }: { text: string }) =>
  text.split('`').map((part, index) =>
    index % 2 ? (
      <code key={index} className="text-[0.92em] text-ink">
        {part}
      </code>
    ) : (
      part
    ),
  );

const AS_GOOD_AS_UNLIMITED = 1e9;

function limitsOf({ minimum, maximum = Infinity, default: fallback }: Schema) {
  const hasRange = minimum !== undefined && maximum < AS_GOOD_AS_UNLIMITED;
  return [
    hasRange && `${minimum} to ${maximum}`,
    fallback !== undefined && `default ${JSON.stringify(fallback)}`,
  ].filter(Boolean);
}

export const FieldList = ({ children }: { children: ReactNode }) => (
  <ul className="divide-y rounded-lg border">{children}</ul>
);

interface FieldRowProps {
  name: string;
  schema: Schema;
  /** Said of requests only. */
  required?: boolean;
  isRequest?: boolean;
}

export function FieldRow({ name, schema, required, isRequest }: FieldRowProps) {
  return (
    <li className="px-3 py-2 text-xs/5">
      <p className="flex flex-wrap gap-x-2 wrap-anywhere">
        <code className="font-semibold">{name}</code>
        <span className="text-muted">{[typeName(schema), ...limitsOf(schema)].join(' · ')}</span>
        {required && <span className="text-warning">required</span>}
      </p>
      {schema.description && (
        <p className="text-muted">
          <Prose text={schema.description} />
        </p>
      )}
      {shapesOf(schema).length > 0 && (
        <details>
          <summary className="w-fit rounded-sm py-0.5 text-muted hover:text-ink">Fields of {name}</summary>
          <div className="pt-1">
            <SchemaFields schema={schema} isRequest={isRequest} />
          </div>
        </details>
      )}
    </li>
  );
}

export function SchemaFields({ schema, isRequest }: { schema: Schema; isRequest?: boolean }) {
  return shapesOf(schema).map(({ properties = {}, required = [] }, index) => (
    <div key={index}>
      {index > 0 && <p className="px-3 py-1 text-xs text-muted">or</p>}
      <FieldList>
        {Object.entries(properties).map(([name, field]) => (
          <FieldRow
            key={name}
            name={name}
            schema={field}
            isRequest={isRequest}
            required={isRequest && required.includes(name)}
          />
        ))}
      </FieldList>
    </div>
  ));
}
