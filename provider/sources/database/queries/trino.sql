-- name: tables
SELECT t.table_schema, t.table_name, t.table_type, c.comment, NULL, NULL
FROM {database}.information_schema.tables t
LEFT JOIN (SELECT schema_name, table_name, comment FROM system.metadata.table_comments WHERE catalog_name = {database_text}) c
  ON c.schema_name = t.table_schema AND c.table_name = t.table_name
WHERE t.table_schema <> 'information_schema';
SELECT schema_name, name, 'materialized view', comment, NULL, NULL
FROM system.metadata.materialized_views WHERE catalog_name = {database_text};

-- name: columns
SELECT table_schema, table_name, column_name, data_type, comment
FROM {database}.information_schema.columns WHERE table_schema <> 'information_schema' AND {only}
ORDER BY ordinal_position;

-- name: views
SELECT table_schema, table_name, view_definition FROM {database}.information_schema.views;
SELECT schema_name, name, definition FROM system.metadata.materialized_views WHERE catalog_name = {database_text};

-- name: partition_keys
SELECT table_schema, table_name, column_name
FROM {database}.information_schema.columns WHERE extra_info = 'partition key' AND {only}
ORDER BY ordinal_position;
