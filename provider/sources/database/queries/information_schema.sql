-- name: tables
SELECT table_schema, table_name, table_type, NULL, NULL, NULL
FROM information_schema.tables WHERE lower(table_schema) NOT IN ('information_schema', 'pg_catalog', 'sys');

-- name: columns
SELECT table_schema, table_name, column_name, data_type, NULL
FROM information_schema.columns WHERE {only}
ORDER BY ordinal_position;

-- name: views
SELECT table_schema, table_name, view_definition FROM information_schema.views;
