-- name: tables
SELECT table_schema, table_name, table_type, comment, table_owner, storage_path
FROM {database}.information_schema.tables WHERE table_schema <> 'information_schema';

-- name: columns
SELECT table_schema, table_name, column_name, data_type, comment
FROM {database}.information_schema.columns WHERE table_schema <> 'information_schema' AND {only}
ORDER BY ordinal_position;

-- name: views
SELECT table_schema, table_name, view_definition FROM {database}.information_schema.views;

-- name: partition_keys
SELECT table_schema, table_name, column_name
FROM {database}.information_schema.columns WHERE partition_index IS NOT NULL AND {only}
ORDER BY partition_index;
