-- name: tables
SELECT table_schema, table_name, t.table_type, JSON_VALUE(o.option_value, '$'), NULL, NULL
FROM {database}.{region}.INFORMATION_SCHEMA.TABLES t
LEFT JOIN (
    SELECT table_schema, table_name, option_value
    FROM {database}.{region}.INFORMATION_SCHEMA.TABLE_OPTIONS WHERE option_name = 'description'
) o USING (table_schema, table_name);

-- name: columns
SELECT table_schema, table_name, column_name, c.data_type, p.description
FROM {database}.{region}.INFORMATION_SCHEMA.COLUMNS c
LEFT JOIN (
    SELECT table_schema, table_name, column_name, description
    FROM {database}.{region}.INFORMATION_SCHEMA.COLUMN_FIELD_PATHS WHERE field_path = column_name AND {only}
) p USING (table_schema, table_name, column_name)
WHERE c.is_hidden = 'NO' AND {only}
ORDER BY c.ordinal_position;

-- name: views
SELECT table_schema, table_name, ddl
FROM {database}.{region}.INFORMATION_SCHEMA.TABLES WHERE table_type IN ('VIEW', 'MATERIALIZED VIEW');

-- name: partition_keys
SELECT table_schema, table_name, column_name
FROM {database}.{region}.INFORMATION_SCHEMA.COLUMNS
WHERE is_partitioning_column = 'YES' AND is_hidden = 'NO' AND {only};
