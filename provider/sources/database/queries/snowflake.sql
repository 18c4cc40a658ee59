-- name: tables
SELECT table_schema, table_name, table_type, comment, table_owner, NULL
FROM {database}.information_schema.tables WHERE table_schema <> 'INFORMATION_SCHEMA' AND table_type <> 'TEMPORARY TABLE';

-- name: columns
SELECT table_schema, table_name, column_name, data_type, comment
FROM {database}.information_schema.columns WHERE table_schema <> 'INFORMATION_SCHEMA' AND {only}
ORDER BY ordinal_position;

-- name: views
SELECT table_schema, table_name, view_definition
FROM {database}.information_schema.views WHERE table_schema <> 'INFORMATION_SCHEMA';
